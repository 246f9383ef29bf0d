// A collective from the bundled library, run on the fabric, checked on every PE, and set beside its
// model.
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

enum class Operation : std::uint8_t {
  reduce,
  broadcast,
  allreduce,
  all_gather,
  reduce_scatter,
  all_to_all,
  barrier,
};
enum class Algorithm : std::uint8_t {
  chain,
  star,
  tree,
  two_phase,
  automatic,
  ring,
  snake,
  in_router,
};
enum class Reduction : std::uint8_t { sum, max, min };
/// Which library runs `ring`: rings.w, or ring.w, which is slower but needs less of a machine.
enum class RingKernel : std::uint8_t { fast, plain };

/// As users spell them, in the order of the enumerators.
inline constexpr std::array<std::string_view, 7> operation_names{
    "reduce", "broadcast", "allreduce", "all-gather", "reduce-scatter", "all-to-all", "barrier"};
inline constexpr std::array<std::string_view, 8> algorithm_names{
    "chain", "star", "tree", "two-phase", "auto", "ring", "snake", "in-router"};
inline constexpr std::array<std::string_view, 3> reduction_names{"sum", "max", "min"};

struct CollectiveRequest {
  Operation operation = Operation::allreduce;
  Algorithm algorithm = Algorithm::chain;
  Extent grid{1, 1};
  int length = 1;            ///< The f32 values on each PE.
  std::optional<int> group;  ///< PEs in a group of `two-phase`; by default √P, rounded up.
  Reduction reduction = Reduction::sum;
  Coord root;  ///< Where an operation has none, it changes at most the cycles.
  Settings settings;

  /// What each PE really holds: a barrier passes one value, whatever the length.
  int values() const { return operation == Operation::barrier ? 1 : length; }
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
  Algorithm algorithm = Algorithm::automatic;  ///< That ran, which for `auto` may be another.
  RingKernel ring = RingKernel::fast;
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
constexpr std::string_view to_string(Reduction reduction) {
  return reduction_names[static_cast<std::size_t>(reduction)];
}

/// Throws Error for bad input.
CollectiveResult run_collective(const CollectiveRequest& request);

/// What `weft collective` says.
Report collective_report(const CollectiveRequest& request, const CollectiveResult& result);

// Which requests make sense, and what `auto` stands for.

/// Throws Error for a request that no program serves on this machine.
void check_request(const CollectiveRequest& request, const MachineSpec& machine);

/// Throws Error if the machine cannot run the algorithm at all.
void check_algorithm(Algorithm algorithm, const MachineSpec& machine);

/// One way to serve a request. Here Algorithm::automatic is the tree that shapes.paint finds.
struct Method {
  Algorithm algorithm = Algorithm::automatic;
  RingKernel ring = RingKernel::fast;
};

/// At least one, and the fastest by the models first. The first that fits the machine is to run.
std::vector<Method> methods_for(const CollectiveRequest& request, const MachineSpec& machine);

// From a request to the bundled sources of the collectives, with their parameters.

struct CollectiveProgram {
  Program program;  ///< Its region `grid` has the array `values`, and times the phase `collective`.
  Method method;
};

/// Throws Error.
CollectiveProgram compile_collective(const CollectiveRequest& request);

/// For the solver's layouts in layouts/collectives: names the algorithm, and lends the kernel the
/// library where it imports the lesson's allreduce. So one kernel serves for every algorithm.
void replace_scalar_allreduce(Algorithm algorithm, CompileOptions& options, SourceSearch& search);

/// What a collective should cost and what it must cost, where Algorithm::automatic is the best
/// tree. docs/collectives.md derives both.
CollectiveModel model_of(const CollectiveRequest& request, const MachineSpec& machine,
                         RingKernel ring = RingKernel::fast);

}  // namespace weft::commands
