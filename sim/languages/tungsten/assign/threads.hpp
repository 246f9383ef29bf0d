// Counts a kernel's threads, and finds the queues that two of them may use at once.
#pragma once

#include <optional>
#include <vector>

#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

/// Which instructions belong to which thread.
struct ThreadPlan {
  /// The code of a thread, with that of its children.
  struct Thread {
    int begin = 0;
    int end = 0;
    Span span;
  };
  struct Parallel {
    Span span;
    int condition_depth = 0;
    int enclosing_branches = 0;
    std::vector<Thread> branches;
  };

  std::vector<Parallel> parallels;
  std::vector<Thread> spawned;
  std::optional<Thread> handler;  ///< Of teardowns. Its code follows all the rest.
  /// For each instruction, the number of run-time conditions that it stands under.
  std::vector<int> condition_depths;
  int microthreads = 0;  ///< The most that could be wanted at once.
};

/// Marks contested instructions, and fills in the kernel's thread counts. Throws Error for what is
/// certain to go wrong; the core finds the rest.
void assign_threads(const ThreadPlan& plan, const MachineSpec& machine, Kernel& kernel);

}  // namespace weft::tungsten
