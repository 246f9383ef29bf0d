#include "sdk/live_run.hpp"

#include <fmt/core.h>

#include "analysis/hang/host_waits.hpp"
#include "analysis/wording.hpp"
#include "api/internal.hpp"
#include "commands/shared/run_report.hpp"
#include "commands/shared/skipping_text.hpp"
#include "sdk/run_logs.hpp"

namespace weft::sdk {
namespace {

/// What the real runtime may wait for in vain, though Weft's does not.
std::vector<Diagnostic> left_unfinished(const Simulation& simulation, const Result& result) {
  const Image& image = image_of(result);
  const engine::Outcome& outcome = outcome_of(result);
  std::vector<Diagnostic> warnings =
      analysis::explain_unfinished(image, setup_of(simulation), outcome);
  std::map<Color, std::pair<std::int64_t, std::vector<Coord>>> unsent;
  for (const engine::Fed& fed : outcome.host.value().fed) {
    if (fed.unsent == 0) continue;
    unsent[fed.color].first += fed.unsent;
    unsent[fed.color].second.push_back(fed.pe);
  }
  for (const auto& [color, left] : unsent) {
    warnings.push_back(warning(
        Code{"wavelets-unsent"}, {}, "{} that the host streamed on {} never entered {}",
        counted(left.first, "word"), analysis::name_color(image, color), name_pes(left.second)));
  }
  return warnings;
}

std::string record_text(const RunRecord& run, const commands::ProgramSummary& program,
                        bool was_stopped) {
  const bool is_left = run.status == Status::finished && !was_stopped;
  return fmt::format("weft: {} after {} on {}x{} PEs of {}: {} for the program, {} for the host",
                     is_left ? "left without stop()" : to_string(run.status),
                     counted(run.cycles, "cycle"), program.width, program.height,
                     commands::machine_text(program), grouped(run.cycles - run.host_cycles),
                     grouped(run.host_cycles));
}

}  // namespace

LiveRun::LiveRun(Hub& hub, const Connection& connection, std::shared_ptr<const Build> build,
                 std::string folder, std::filesystem::path log_folder)
    : hub_(hub),
      connection_(connection),
      build_(std::move(build)),
      folder_(std::move(folder)),
      log_folder_(std::move(log_folder)) {
  script_->channels = build_->channels;
  set_host(simulation_, script_);
  session_ = start_session(simulation_, run_options());
}

RunOptions LiveRun::run_options() {
  RunOptions options = hub_.settings().run;
  options.stop = &stop_;
  options.progress = [this](Cycle cycle) { watch(cycle); };
  return options;
}

/// A line of progress would erase what the script has begun to print, so short calls show none.
void LiveRun::watch(Cycle cycle) {
  const commands::Context& context = hub_.settings().context;
  if (context.stop != nullptr && *context.stop) stop_ = true;
  latest_cycle_ = cycle;
  tell_long_wait(cycle);
  const double seconds = waiting_.seconds();
  if (seconds < next_look_) return;
  next_look_ = seconds + 0.05;
  if (!is_alone_ && connection_.is_closed()) stop_ = true;
  if (seconds > 1) context.progress([cycle] { return "cycle " + grouped(cycle); });
}

std::size_t LiveRun::add(HostCall call) {
  script_->calls.push_back(std::move(call));
  return script_->calls.size() - 1;
}

bool LiveRun::catch_up(engine::Goal goal) {
  waiting_ = {};
  next_look_ = 0;
  waits_since_ = latest_cycle_;
  caught_up_ = script_->calls.size();
  const bool goes_on = session_->catch_up(goal);
  if (caught_up_ > 0) hub_.settings().context.log("back from " + script_->calls.back().label);
  if (goes_on) tell_overruns();
  return goes_on;
}

void LiveRun::tell_dropped_calls() {
  if (script_->calls.size() == caught_up_) return;
  const auto later = static_cast<std::int64_t>(script_->calls.size() - caught_up_ - 1);
  hub_.show(warning(Code{"calls-dropped"}, {}, "the script ended without stop(), so {}{} never ran",
                    script_->calls[caught_up_].label,
                    later > 0 ? " and " + counted(later, "later call") : "")
                .with_note("a call with nonblock=True runs once the script waits for something"));
}

void LiveRun::run_on_alone() {
  is_alone_ = true;
  script_->calls.resize(caught_up_);
  session_->catch_up(engine::Goal::rest);
}

/// A PE that loops until a flag is set never rests, so its hang looks like a long run.
void LiveRun::tell_long_wait(Cycle cycle) {
  constexpr Cycle long_wait = 1'000'000'000;
  if (has_told_long_wait_ || cycle - waits_since_ < long_wait || caught_up_ == 0) return;
  has_told_long_wait_ = true;
  hub_.show(
      warning(Code{"long-wait"}, {}, "{} has waited for {}, and the PEs still run",
              script_->calls[caught_up_ - 1].label, counted(long_wait, "cycle"))
          .with_note("a loop that waits for a flag never ends if a task is to set it, since one "
                     "task runs at a time")
          .with_note(
              "to see where the PEs stand, press Ctrl-C, or give `weft sdk` a `--max-cycles`"));
}

void LiveRun::tell_impatience(const Result& result) {
  const std::optional<std::size_t> call = outcome_of(result).host.value().impatient_call;
  if (!call) return;
  hub_.show(
      warning(Code{"host-impatient"}, {}, "{} went ahead while the PEs were still running",
              script_->calls[*call].label)
          .with_note(fmt::format("once `unblock_cmd_stream` has been called, the host waits for "
                                 "them only for `host.patience`, which is {}",
                                 counted(image_of(result).machine.host.patience, "cycle")))
          .with_note(
              "if their work has an end, make that call there, or raise the key with `--tune`"));
}

void LiveRun::tell_overruns() {
  for (const auto& [number, pe, room] : session_->take_overruns()) {
    const HostCall& call = script_->calls[number];
    const std::string what = fmt::format(
        "{} copies {} of {} bits, but `{}` on PE {} has room for {}", call.label,
        counted(call.count, "element"), 16 * call.element_words, call.name, to_string(pe), room);
    if (!hub_.settings().compile.lenient) fail(Code{"copy-overrun"}, {}, what);
    if (!overrun_labels_.insert(call.label).second) continue;
    hub_.show(warning(Code{"copy-overrun"}, {}, what)
                  .with_note(call.brings_words() ? "the rest read as 0" : "the rest are dropped"));
  }
}

std::shared_ptr<const EndedRun> LiveRun::end(bool was_stopped) {
  script_->calls.resize(caught_up_);
  const Result result = finish_session(*session_, simulation_, run_options());
  const commands::RunSummary summary = commands::summarize(result, hub_.settings().compile);
  const RunRecord record{folder_, result.status(), result.cycles(),
                         outcome_of(result).host.value().cycles};
  for (const Diagnostic& said :
       write_logs(log_folder_, summary, outcome_of(result), since_start_.seconds()))
    hub_.show(said);
  hub_.settings().context.log(commands::skipping_text(outcome_of(result)));
  hub_.settings().context.advise(record_text(record, summary.program, was_stopped));
  tell_impatience(result);
  tell_diagnostics(result, was_stopped);
  const auto ended = std::make_shared<const EndedRun>(EndedRun{record, build_, script_, result});
  hub_.add(ended);
  return ended;
}

/// `cslc` has shown the program's own. And many a sound CSL program leaves wavelets in a queue, or
/// sends them off the edge of its rectangle.
void LiveRun::tell_diagnostics(const Result& result, bool was_stopped) {
  const bool has_finished = result.status() == Status::finished;
  std::vector<Diagnostic> all = result.diagnostics();
  for (Diagnostic& said : std::span(all).subspan(simulation_.diagnostics().size())) {
    if (has_finished && said.code.starts_with("wavelets-")) said.severity = Severity::note;
    hub_.show(said);
  }
  if (!has_finished || !was_stopped) return;
  for (const Diagnostic& said : left_unfinished(simulation_, result)) hub_.show(said);
}

}  // namespace weft::sdk
