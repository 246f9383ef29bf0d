// The parts of a report that every run on the fabric has.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/report.hpp"
#include "commands/shared/summary.hpp"

namespace weft::commands {

/// With no text yet. Its figures are the job's `own`, and then those of any run.
Report run_report(const RunSummary& run, std::vector<Figure> own);
Figure cycles_figure(Figure::Value cycles);
/// The last pass and the total of each phase.
void add_phase_figures(const RunSummary& run, std::vector<Figure>& figures);

/// The heading, with the machine, the fabric and the budget.
Json program_json(std::string_view status, const ProgramSummary& program);
/// Those, with the cycles, the phases and what the kernels printed.
Json run_json(const RunSummary& run);
Json budget_json(const Budget& budget);

/// "wse3", or "wse3 (ramp.latency=3)".
std::string machine_text(const ProgramSummary& program);
std::string budget_text(const ProgramSummary& program);
/// A line for each `print`; a blank line follows, if there are any.
std::string prints_text(const RunSummary& run);
/// Those of the layout alone.
std::string prints_text(const ProgramSummary& program);
/// How the run ended, its phases, how the PEs spent their cycles, and the budget.
std::string run_text(const RunSummary& run);

/// The run's length at the machine's clock.
double modelled_seconds(const RunSummary& run);

}  // namespace weft::commands
