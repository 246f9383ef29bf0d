// What the tests of the collectives share.
#pragma once

#include <fmt/format.h>

#include "commands/collective/collective.hpp"
#include "machine/profile.hpp"

namespace weft::commands {

/// As a command line that repeats it.
inline std::string describe(const CollectiveRequest& request) {
  std::string line = fmt::format(
      "collective {} --algorithm {} --grid {}x{} --length {} --reduction {} --root {},{} "
      "--machine {}",
      to_string(request.operation), to_string(request.algorithm), request.grid.columns,
      request.grid.rows, request.length, to_string(request.reduction), request.root.x,
      request.root.y, request.settings.compile.machine);
  if (request.group) line += fmt::format(" --group {}", *request.group);
  for (const std::string& tuning : request.settings.compile.tunings) line += " --tune " + tuning;
  return line;
}

/// Every algorithm that the manual allows for an operation.
inline std::vector<Algorithm> algorithms_of(Operation operation) {
  using enum Algorithm;
  switch (operation) {
    case Operation::all_gather: return {automatic, ring};
    case Operation::all_to_all: return {automatic, chain};
    case Operation::allreduce:
    case Operation::reduce_scatter:
      return {automatic, chain, star, tree, two_phase, snake, in_router, ring};
    default: return {automatic, chain, star, tree, two_phase, snake, in_router};
  }
}

/// On one thread and strictly, on a machine that has an adder if the algorithm needs one.
inline CollectiveRequest on_machine(CollectiveRequest request, std::string machine,
                                    std::vector<std::string> tunings = {}) {
  if (request.algorithm == Algorithm::in_router) tunings.emplace_back("fabric.adder=1");
  request.settings.compile.machine = std::move(machine);
  request.settings.compile.tunings = std::move(tunings);
  request.settings.run = {.threads = 1, .strict = true};
  return request;
}

}  // namespace weft::commands
