// A reduce, broadcast or allreduce from the bundled library, run on the fabric, checked on every
// PE, and set beside its closed-form model.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "commands/arguments.hpp"
#include "commands/report.hpp"
#include "commands/shared/job.hpp"
#include "machine/machine_spec.hpp"

namespace weft::commands {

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
  std::optional<int> group;  ///< PEs in a group of `two-phase`; by default √P, rounded up.
  Settings settings;
};

/// One step of a collective, such as the reduce along the rows, in the terms of the model.
struct ModelStage {
  std::string_view name;
  std::int64_t contention = 0;  ///< C: the most wavelets that one PE sends or receives.
  std::int64_t hops = 0;        ///< E: the hops of all wavelets, in one row or column.
  std::int64_t links = 0;       ///< Those that share these hops.
  std::int64_t distance = 0;    ///< L: the hops on the longest path.
  std::int64_t depth = 0;       ///< D: the longest chain of dependent messages.
  Cycle cycles = 0;
};

struct CollectiveModel {
  std::vector<ModelStage> stages;
  Cycle cycles = 0;       ///< The stages' sum.
  Cycle lower_bound = 0;  ///< No algorithm takes fewer cycles.
};

struct CollectiveResult {
  RunSummary run;
  CollectiveModel model;
  Cycle cycles = 0;      ///< From the first PE's start to the last PE's end.
  bool correct = false;  ///< The run finished, and every PE that should hold the result does.
};

constexpr std::string_view to_string(Operation operation) {
  return operation_names[static_cast<std::size_t>(operation)];
}
constexpr std::string_view to_string(Algorithm algorithm) {
  return algorithm_names[static_cast<std::size_t>(algorithm)];
}

/// Throws Error for bad input.
CollectiveResult run_collective(const CollectiveRequest& request);

/// What `weft collective` says.
Report collective_report(const CollectiveRequest& request, const CollectiveResult& result);

// From a request to the bundled sources of the collectives, with their parameters.

/// The region `grid` has the array `values`, and times the phase `collective`. Throws Error.
Program compile_collective(const CollectiveRequest& request);

/// For the solver's layouts in layouts/collectives: names the algorithm, and lends the kernel the
/// library where it imports the lesson's allreduce. So one kernel serves for every algorithm.
void replace_scalar_allreduce(Algorithm algorithm, CompileOptions& options, SourceSearch& search);

// What a collective should cost, after Luczynski and others, "Near-Optimal Wafer-Scale Reduce"
// (HPDC 2024), and what it must cost. docs/collectives.md derives both. No run depends on them.

/// Cycles that a PE adds to a stream: down the ramp, one turn on the pipeline, and up again.
inline int relay_cycles(const MachineSpec& machine) { return 2 * machine.ramp.latency + 1; }

/// Cycles before the first element of a vector instruction that has so many operands.
inline int start_cycles(const MachineSpec& machine, int operands) {
  return machine.vector.start + operands * machine.compiler.descriptor_load;
}

/// Those of the addition that streams a sum on: from a child and from memory, to the parent.
inline int relay_start_cycles(const MachineSpec& machine) { return start_cycles(machine, 3); }

CollectiveModel model_of(const CollectiveRequest& request, const MachineSpec& machine);

}  // namespace weft::commands
