// Compiles a program and runs it under a cycle limit. The engine must agree with the plain stepper,
// and a run that does not finish must be explained.
#include "analysis/explain.hpp"
#include "fuzz/bundle.hpp"
#include "fuzz/fuzzing.hpp"
#include "support/plain_stepper.hpp"

namespace weft::fuzz {
namespace {

void compile_and_run(std::string_view text) {
  constexpr Cycle max_cycles = 600;
  const Image image = link_bundle(text);
  const engine::Outcome outcome = engine::run(image, {}, {.threads = 1, .max_cycles = max_cycles});
  const std::string found =
      test::differences(image, test::run_plain(image, {}, max_cycles), outcome);
  require(found.empty(), "the engine agrees with the plain stepper: " + found);

  const std::vector<Diagnostic> explanation = analysis::explain(image, {}, outcome);
  check(explanation);
  require(outcome.ending == engine::Ending::finished || !explanation.empty(),
          "a bad ending is explained");
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::compile_and_run, data, size);
}
