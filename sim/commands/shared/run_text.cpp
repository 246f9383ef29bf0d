// The parts of a text report that do not depend on the job.
#include <fmt/format.h>

#include "commands/shared/energy.hpp"
#include "commands/shared/run_report.hpp"

namespace weft::commands {
namespace {

std::string_view ending_words(Status status) {
  switch (status) {
    case Status::finished: return "Finished";
    case Status::deadlock: return "Deadlock";
    case Status::fault: return "Fault";
    case Status::cycle_limit: return "Reached the cycle limit";
    case Status::interrupted: break;
  }
  return "Interrupted";
}

std::string ending_text(const RunSummary& run) {
  const ProgramSummary& program = run.program;
  std::string text = fmt::format("{} after {} on a {}x{} fabric of {}: {}, simulated in {}.\n",
                                 ending_words(run.status), counted(run.cycles, "cycle"),
                                 program.width, program.height, machine_text(program),
                                 counted(run.wavelet_hops, "wavelet hop"), duration(run.seconds));
  if (run.shake && run.shake->runs > 0) {
    text += fmt::format("Shaken {}: the result {}.\n", counted(run.shake->runs, "time"),
                        run.shake->changed_by ? "CHANGED" : "did not change");
  }
  return text;
}

std::string phases_text(const std::vector<Phase>& phases) {
  if (phases.empty()) return "";
  std::vector<Row> rows{{"phase", "passes", "cycles in the last", "cycles in all"}};
  for (const auto& [name, count, last, total] : phases) {
    rows.push_back(
        {name, grouped(count), from_to(last.min, last.max), from_to(total.min, total.max)});
  }
  return '\n' + table("<>>>", rows);
}

std::string usage_text(const RunSummary& run) {
  const Cycle all = run.busy.total + run.stalled.total + run.idle.total;
  if (all == 0) return "";
  const auto row = [all](std::string name, const Spread& part) {
    return Row{std::move(name), percent(part.total, all), from_to(part.min, part.max)};
  };

  return '\n' + table("<>>", {{counted(run.program.pes, "PE"), "share", "cycles on one"},
                              row("busy", run.busy),
                              row("stalled", run.stalled),
                              row("idle", run.idle)});
}

}  // namespace

double modelled_seconds(const RunSummary& run) {
  return static_cast<double>(run.cycles) / (run.program.clock_mhz * 1e6);
}

std::string machine_text(const ProgramSummary& program) {
  if (program.tunings.empty()) return program.machine;
  return fmt::format("{} ({})", program.machine, fmt::join(program.tunings, ", "));
}

std::string budget_text(const ProgramSummary& program) {
  const auto row = [&](std::string name, int Budget::*part) {
    return Row{std::move(name), grouped(program.budget.*part), grouped(program.limits.*part)};
  };
  return table("<>>", {{"budget of a PE", "used", "limit"},
                       row("colors", &Budget::colors),
                       row("input queues", &Budget::input_queues),
                       row("output queues", &Budget::output_queues),
                       row("microthreads", &Budget::microthreads),
                       row("memory words", &Budget::memory_words)});
}

std::string prints_text(const ProgramSummary& program) {
  std::string text;
  for (const std::string& line : program.layout_prints) text += fmt::format("[layout] {}\n", line);
  return text.empty() ? text : text + '\n';
}

std::string prints_text(const RunSummary& run) {
  std::string text;
  for (const Print& print : run.prints) {
    text += fmt::format("[cycle {}, PE {}] {}\n", print.cycle, to_string(print.pe), print.text);
  }
  if (run.prints_left_out > 0) {
    text += fmt::format("[{} left out]\n", counted(run.prints_left_out, "more print"));
  }
  return prints_text(run.program) + (text.empty() ? text : text + '\n');
}

std::string run_text(const RunSummary& run) {
  if (run.status != Status::finished) return ending_text(run);  // Leave the screen to the cause.
  return ending_text(run) + phases_text(run.phases) + usage_text(run) + '\n' +
         budget_text(run.program) + (run.shows_counts ? '\n' + counts_text(run) : "");
}

}  // namespace weft::commands
