#include "commands/shared/summary.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "api/internal.hpp"

namespace weft::commands {
namespace {

Budget limits_of(const MachineSpec& machine) {
  return {.colors = machine.fabric.colors,
          .input_queues = static_cast<int>(machine.core.input_queues.size()),
          .output_queues = static_cast<int>(machine.core.output_queues.size()),
          .microthreads = machine.core.microthreads,
          .memory_words = machine.core.memory_words};
}

Spread spread_of(const Result& result, Cycle Usage::*part) {
  const Image& image = image_of(result);
  const std::vector<Usage>& usage = outcome_of(result).usage.cells;
  std::optional<Spread> spread;
  for (std::size_t tile = 0; tile < usage.size(); ++tile) {
    if (image.kinds[image.kind_of.cells[tile]].kernel < 0) continue;
    const Cycle cycles = usage[tile].*part;
    const Spread before = spread.value_or(Spread{cycles, cycles, 0});
    spread = {std::min(before.min, cycles), std::max(before.max, cycles), before.total + cycles};
  }
  return spread.value_or(Spread{});
}

/// A line has the cycle of the piece that ends it. What no piece ends comes last.
std::vector<Print> joined_into_lines(const std::vector<Print>& pieces) {
  std::vector<Print> lines;
  std::map<Coord, Print> begun;
  for (const auto& [cycle, pe, text] : pieces) {
    Print& line = begun[pe];
    line.cycle = cycle;
    line.pe = pe;
    for (const char letter : text) {
      if (letter == '\n') {
        lines.push_back({cycle, pe, std::exchange(line.text, {})});
      } else {
        line.text += letter;
      }
    }
  }
  for (const auto& [pe, line] : begun) {
    if (!line.text.empty()) lines.push_back(line);
  }
  return lines;
}

}  // namespace

void RunSummary::add_difference(Diagnostic difference) {
  diagnostics.push_back(std::move(difference));
  differs = true;
}

ProgramSummary summarize(const Image& image, const CompileOptions& options) {
  const auto has_code = [&](std::uint32_t kind) { return image.kinds[kind].kernel >= 0; };
  return {.machine = image.machine.name,
          .tunings = options.tunings,
          .clock_mhz = image.machine.core.clock_mhz,
          .energy = image.machine.energy,
          .width = image.kind_of.width,
          .height = image.kind_of.height,
          .pes = std::ranges::count_if(image.kind_of.cells, has_code),
          .budget = image.budget,
          .limits = limits_of(image.machine),
          .layout_prints = image.layout_prints};
}

RunSummary summarize(const Result& result, const CompileOptions& options) {
  return {.program = summarize(image_of(result), options),
          .status = result.status(),
          .cycles = result.cycles(),
          .wavelet_hops = result.wavelet_hops(),
          .seconds = result.seconds(),
          .phases = result.phases(),
          .counts = outcome_of(result).counts,
          .busy = spread_of(result, &Usage::busy),
          .stalled = spread_of(result, &Usage::stalled),
          .idle = spread_of(result, &Usage::idle),
          .prints = image_of(result).prints_in_pieces ? joined_into_lines(outcome_of(result).prints)
                                                      : outcome_of(result).prints,
          .prints_left_out = outcome_of(result).prints_left_out,
          .diagnostics = result.diagnostics()};
}

}  // namespace weft::commands
