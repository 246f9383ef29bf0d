// What the fuzzers claim of a run under a cycle limit: the engine agrees with the plain stepper,
// and a run that does not finish is explained.
#pragma once

#include "analysis/explain.hpp"
#include "fuzz/fuzzing.hpp"
#include "support/plain_stepper.hpp"

namespace weft::fuzz {

inline void check_run(const Image& image) {
  constexpr Cycle max_cycles = 600;
  const engine::Outcome outcome = engine::run(image, {}, {.threads = 1, .max_cycles = max_cycles});
  const std::string found =
      test::differences(image, test::run_plain(image, {}, max_cycles), outcome);
  require(found.empty(), "the engine agrees with the plain stepper: " + found);

  const std::vector<Diagnostic> explanation = analysis::explain(image, {}, outcome);
  check(explanation);
  require(outcome.ending == engine::Ending::finished || !explanation.empty(),
          "a bad ending is explained");
}

}  // namespace weft::fuzz
