// weft check
#include <algorithm>
#include <bit>

#include "api/internal.hpp"
#include "api/symbols.hpp"
#include "commands/check/check.hpp"

namespace weft::commands {
namespace {

void add_places(const Image& image, std::vector<KernelSummary>& kernels) {
  for (const std::uint32_t index : image.kind_of.cells) {
    const TileKind& kind = image.kinds[index];
    if (kind.kernel < 0) continue;
    KernelSummary& kernel = kernels[kind.kernel];
    ++kernel.pes;
    kernel.budget.colors = std::max(kernel.budget.colors, static_cast<int>(kind.routes.size()) +
                                                              std::popcount(kind.packet_colors));
  }
  for (const NamedRegion& region : image.regions) {
    for (const int kernel : kernels_in(image, region)) {
      kernels[kernel].regions.push_back(region.name);
    }
  }
}

Answer check_program(const Arguments& arguments, const Context& context) {
  const Experiment experiment = read_program(arguments, context);
  const Program program = compile_experiment(experiment, experiment.settings.search());
  const Image& image = image_of(program);
  CheckResult checked{.summary = summarize(image, experiment.settings.compile),
                      .diagnostics = rehearse(program, experiment)};
  for (const Kernel& kernel : image.kernels) {
    KernelSummary summary{
        .name = kernel.name, .file = kernel.source->name, .budget = kernel.budget};
    summary.is_csl = image.by_compass;
    if (arguments.is_on("--map")) summary.symbols = kernel.symbols;
    if (arguments.is_on("--listing"))
      summary.listing = tungsten::list_kernel(kernel, summary.is_csl);
    checked.kernels.push_back(std::move(summary));
  }
  add_places(image, checked.kernels);
  Answer answer{.report = check_report(checked)};
  if (const auto file = arguments.text("--routes"))
    answer.files.push_back({*file, routes_svg(image)});
  return answer;
}

}  // namespace

Command check_command() {
  const Options own{
      flag("--map", "List each kernel's symbols, with their addresses and struct offsets"),
      flag("--listing", "List each source line's instructions and their costs"),
      {"--routes", "FILE", "Draw each color's routes, as .svg, .pdf or .png", FileUse::picture},
  };
  return {.name = "check",
          .summary = "Compile a program, and show its budget, symbols, instructions and routes",
          .example = "weft check tutorial --map --routes routes.svg",
          .options = join({own, program_options()}),
          .run = check_program,
          .shows_notes = true};
}

}  // namespace weft::commands
