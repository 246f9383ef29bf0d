// weft collective
#include <limits>

#include "cli/observer_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/viewing.hpp"
#include "report/collective_report.hpp"

namespace weft::cli {
namespace {

constexpr study::Extent default_grid{16, 1};

std::optional<int> read_count(const Arguments& arguments, std::string_view option) {
  const auto count = arguments.integer(option, 1, std::numeric_limits<int>::max());
  return count ? std::optional(static_cast<int>(*count)) : std::nullopt;
}

Answer collective(const Arguments& arguments, Console& console) {
  study::CollectiveRequest request{
      .operation = arguments.choice<study::Operation>("OPERATION", study::operation_names)
                       .value_or(study::Operation::allreduce),
      .algorithm = arguments.choice<study::Algorithm>("--algorithm", study::algorithm_names)
                       .value_or(study::Algorithm::automatic),
      .grid = arguments.extent("--grid").value_or(default_grid),
      .length = read_count(arguments, "--length").value_or(1),
      .group = read_count(arguments, "--group")};
  read_compile_options(arguments, request.settings.compile);
  read_run_options(arguments, console, request.settings);
  read_observer_options(arguments, request.settings);
  Viewing viewing(arguments, request.settings);
  const study::CollectiveResult result = study::run_collective(request);
  Answer answer{exit_code_of(result.run), report::collective_report(request, result)};
  return viewing.added_to(with_observations(std::move(answer), arguments, result.run));
}

}  // namespace

Command collective_command() {
  const Options own{
      {"OPERATION", "", "reduce, broadcast or allreduce"},
      {"--algorithm", "A", "chain, star, tree, two-phase, auto, ring or snake (auto)"},
      {"--grid", "WxH", "Columns and rows of PEs (16x1)"},
      {"--length", "N", "The f32 values on each PE (1)"},
      {"--group", "S", "PEs in a group of two-phase (the square root of a line's)"},
  };
  return {.name = "collective",
          .summary = "Run a reduce, broadcast or allreduce, and set its cycles beside the model's",
          .example = "weft collective reduce --algorithm tree --grid 256x1 --length 16",
          .options =
              join({own, compile_options(), run_options(), observer_options(), viewing_options()}),
          .run = collective};
}

}  // namespace weft::cli
