#include "commands/shared/run_report.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft::commands {

Report run_report(const RunSummary& run, std::vector<Figure> own) {
  using Kind = Figure::Kind;
  own.insert(own.end(),
             {{"pes", "PEs", run.program.pes, Kind::detail},
              {"wavelet_hops", "Traffic (wavelet hops)", run.wavelet_hops, Kind::detail},
              {"memory_words", "Memory on a PE (16-bit words)",
               std::int64_t{run.program.budget.memory_words}, Kind::detail},
              {"simulation_seconds", "Simulation time (seconds)", run.seconds, Kind::wall_time}});
  ProgramSummary in_order = run.program;
  std::ranges::sort(in_order.tunings);
  return {.json = run_json(run),
          .diagnostics = run.diagnostics,
          .status = run.status,
          .made_on = machine_text(in_order),
          .figures = std::move(own)};
}

Figure cycles_figure(Figure::Value cycles) { return {"cycles", "Time (cycles)", cycles}; }

void add_phase_figures(const RunSummary& run, std::vector<Figure>& figures) {
  for (const Phase& phase : run.phases) {
    for (const auto& [part, range] :
         {std::pair{"last", phase.last}, std::pair{"total", phase.total}}) {
      figures.emplace_back(phase_figure(fmt::format("{}{}.{}", phase_prefix, phase.name, part)))
          .value = range.max;
    }
  }
}

}  // namespace weft::commands
