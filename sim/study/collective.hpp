// A reduce, broadcast or allreduce from the bundled library, run on the fabric, checked on every
// PE, and set beside its closed-form model.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "study/job.hpp"
#include "study/solve.hpp"

namespace weft::study {

enum class Operation : std::uint8_t { reduce, broadcast, allreduce };
enum class Algorithm : std::uint8_t { chain, star, tree, two_phase, automatic, ring, snake };

/// As users spell them, in the order of the enumerators.
inline constexpr std::array<std::string_view, 3> operation_names{"reduce", "broadcast",
                                                                 "allreduce"};
inline constexpr std::array<std::string_view, 7> algorithm_names{
    "chain", "star", "tree", "two-phase", "auto", "ring", "snake"};

struct CollectiveRequest {
  Operation operation = Operation::allreduce;
  Algorithm algorithm = Algorithm::chain;
  Extent grid{1, 1};
  int length = 1;            ///< The f32 values on each PE.
  std::optional<int> group;  ///< PEs in a group of `two-phase`; by default the model's best.
  Settings settings;
};

struct CollectiveResult {
  RunSummary run;
  Cycle cycles = 0;      ///< From the first PE's start to the last PE's end.
  bool correct = false;  ///< The run finished, and every PE that should hold the result does.
};

/// Throws Error for bad input.
CollectiveResult run_collective(const CollectiveRequest& request);

}  // namespace weft::study
