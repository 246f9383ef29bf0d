#include "sdk/run_logs.hpp"

#include <fmt/core.h>

#include "base/safe_file.hpp"
#include "base/text/counting.hpp"
#include "output/json.hpp"

namespace weft::sdk {
namespace {

std::string log_text(const commands::RunSummary& summary) {
  std::string text;
  for (const Print& line : summary.prints) text += fmt::format("@{} {}\n", line.cycle, line.text);
  if (summary.prints_left_out > 0)
    text += fmt::format("[{} left out]\n", counted(summary.prints_left_out, "more print"));
  return text;
}

/// The fabric that Weft simulates is the program's rectangle.
std::string statistics_text(const commands::ProgramSummary& program, const engine::Outcome& outcome,
                            double seconds) {
  const auto cycles = static_cast<double>(outcome.cycles);
  return output::compact_text(output::Json{
             {"cycle_count", outcome.cycles},
             {"fabric_x", program.width},
             {"fabric_y", program.height},
             {"tile_count", program.width * program.height},
             {"sim_time", outcome.seconds},
             {"total_time", seconds},
             {"cycles_per_second", outcome.seconds > 0 ? cycles / outcome.seconds : 0}}) +
         "\n";
}

}  // namespace

std::vector<Diagnostic> write_logs(const std::filesystem::path& folder,
                                   const commands::RunSummary& summary,
                                   const engine::Outcome& outcome, double seconds) {
  std::vector<Diagnostic> failures;
  const auto write = [&](const char* name, const std::string& text, Severity if_lost) {
    try {
      write_file(folder / name, text);
    } catch (const Error& problem) {
      failures.emplace_back(problem.diagnostics().front()).severity = if_lost;
    }
  };
  const std::string prints = log_text(summary);
  write("sim.log", prints, prints.empty() ? Severity::note : Severity::warning);
  write("sim_stats.json", statistics_text(summary.program, outcome, seconds), Severity::note);
  return failures;
}

}  // namespace weft::sdk
