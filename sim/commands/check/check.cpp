#include "commands/check/check.hpp"

#include <algorithm>

#include "api/internal.hpp"
#include "api/symbols.hpp"

namespace weft::commands {
namespace {

void add_places(const Image& image, std::vector<KernelSummary>& kernels) {
  for (const std::uint32_t index : image.kind_of.cells) {
    const TileKind& kind = image.kinds[index];
    if (kind.kernel < 0) continue;
    KernelSummary& kernel = kernels[kind.kernel];
    ++kernel.pes;
    kernel.budget.colors = std::max(kernel.budget.colors, static_cast<int>(kind.routes.size()));
  }
  for (const NamedRegion& region : image.regions) {
    for (const int kernel : kernels_in(image, region)) {
      kernels[kernel].regions.push_back(region.name);
    }
  }
}

}  // namespace

CheckResult check(const CheckRequest& request) {
  const Program program =
      compile_experiment(request.experiment, request.experiment.settings.search());
  CheckResult checked{.program = program,
                      .summary = summarize(image_of(program), request.experiment.settings.compile),
                      .diagnostics = rehearse(program, request.experiment)};
  for (const Kernel& kernel : image_of(program).kernels) {
    KernelSummary summary{
        .name = kernel.name, .file = kernel.source->name, .budget = kernel.budget};
    if (request.map) summary.symbols = kernel.symbols;
    if (request.listing) summary.listing = tungsten::list_kernel(kernel);
    checked.kernels.push_back(std::move(summary));
  }
  add_places(image_of(program), checked.kernels);
  return checked;
}

}  // namespace weft::commands
