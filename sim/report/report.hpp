// A job's result as text and as JSON, and the parts that all such reports share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "report/json.hpp"
#include "study/summary.hpp"

namespace weft::report {

inline constexpr int json_format = 1;

struct Report {
  std::string text;
  Json json;  ///< An object, as yet without the diagnostics.
  std::vector<Diagnostic> diagnostics;

  std::string json_text() const;
};

/// An object with the format, Weft's version and the status: how every JSON report starts.
Json json_heading(std::string_view status);

/// For input that could not be run.
Report invalid_report(std::vector<Diagnostic> diagnostics);

/// The heading, with the machine, the fabric and the budget.
Json program_json(std::string_view status, const study::ProgramSummary& program);
/// Those, with the cycles, the phases and what the kernels printed.
Json run_json(const study::RunSummary& run);
Json budget_json(const Budget& budget);

/// "wse3", or "wse3 (ramp.latency=3)".
std::string machine_text(const study::ProgramSummary& program);
std::string budget_text(const study::ProgramSummary& program);
/// A line for each `print`; a blank line follows, if there are any.
std::string prints_text(const study::RunSummary& run);
/// How the run ended, its phases, how the PEs spent their cycles, and the budget.
std::string run_text(const study::RunSummary& run);

/// The run's length at the machine's clock.
double modelled_seconds(const study::RunSummary& run);

}  // namespace weft::report
