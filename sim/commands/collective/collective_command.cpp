// weft collective
#include <limits>

#include "commands/collective/collective.hpp"
#include "commands/shared/options.hpp"
#include "commands/watching/watching.hpp"

namespace weft::commands {
namespace {

constexpr Extent default_grid{16, 1};

std::optional<int> read_count(const Arguments& arguments, std::string_view option) {
  return arguments.integer(option, 1, std::numeric_limits<int>::max());
}

CollectiveRequest read_collective_request(const Arguments& arguments, const Context& context) {
  CollectiveRequest request{
      .operation =
          arguments.choice<Operation>("OPERATION", operation_names).value_or(Operation::allreduce),
      .algorithm = arguments.choice<Algorithm>("--algorithm", algorithm_names)
                       .value_or(Algorithm::automatic),
      .grid = arguments.extent("--grid").value_or(default_grid),
      .length = read_count(arguments, "--length").value_or(1),
      .group = read_count(arguments, "--group"),
      .reduction =
          arguments.choice<Reduction>("--reduction", reduction_names).value_or(Reduction::sum),
      .root = arguments.pe("--root").value_or(Coord{})};
  read_settings(arguments, context, request.settings);
  read_watching_options(arguments, request.settings);
  return request;
}

void read_collective_files(const Arguments& arguments, const Context& context) {
  compile_collective(read_collective_request(arguments, context));
}

Answer answer_collective(const Arguments& arguments, const Context& context) {
  const CollectiveRequest request = read_collective_request(arguments, context);
  const CollectiveResult result = run_collective(request);
  return with_views({exit_code_of(result.run), collective_report(request, result)}, arguments,
                    result.run, to_string(request.operation));
}

}  // namespace

Command collective_command() {
  const Options own{
      {"OPERATION", "",
       "reduce, broadcast, allreduce, all-gather, reduce-scatter, all-to-all or barrier"},
      {"--algorithm", "A", "chain, star, tree, two-phase, auto, ring, snake or in-router (auto)"},
      {"--grid", "WxH", "Columns and rows of PEs (16x1)"},
      {"--length", "N", "The f32 values on each PE (1)"},
      {"--group", "S", "PEs in a group of two-phase (the square root of a line's)"},
      {"--reduction", "R", "sum, max or min (sum)"},
      {.name = "--root",
       .placeholder = "X,Y",
       .help = "The PE that is the root (0,0)",
       .is_one_value = [](std::string_view) { return true; }},
  };
  return {
      .name = "collective",
      .summary = "Run an allreduce or another collective, and set its cycles beside the model's",
      .example = "weft collective reduce --algorithm tree --grid 256x1 --length 16",
      .options = join({own, compile_options(), run_options(), watching_options()}),
      .run = answer_collective,
      .simulates = true,
      .sweepable = Sweepable{collective_report({}, {}).figures, read_collective_files}};
}

}  // namespace weft::commands
