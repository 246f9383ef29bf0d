// weft sdk
#include "sdk/sdk_command.hpp"

#include <csignal>
#include <future>
#include <list>

#include "api/internal.hpp"
#include "base/stopwatch.hpp"
#include "commands/execute.hpp"
#include "commands/shared/options.hpp"
#include "commands/shared/run_report.hpp"
#include "commands/watching/watching.hpp"
#include "machine/profile.hpp"
#include "sdk/child.hpp"
#include "sdk/client.hpp"
#include "sdk/toolbox.hpp"

namespace weft::sdk {
namespace {

using namespace commands;
using namespace std::chrono_literals;

/// A tool, with the thread that answers it.
class ServedTool {
 public:
  ServedTool(std::unique_ptr<Connection> connection, Hub& hub)
      : connection_(std::move(connection)),
        served_(
            std::async(std::launch::async, serve_client, std::cref(*connection_), std::ref(hub))) {}
  ServedTool(const ServedTool&) = delete;
  ServedTool& operator=(const ServedTool&) = delete;
  ~ServedTool() { connection_->close(); }

  bool is_over() const { return served_.wait_for(0s) == std::future_status::ready; }

 private:
  std::unique_ptr<Connection> connection_;
  std::future<void> served_;  ///< Its end waits for the thread.
};

/// Runs the command, answers its tools, and returns its exit code.
int attend(const Arguments& arguments, Hub& hub) {
  const Toolbox toolbox;
  const Acceptor acceptor(toolbox.socket());
  Child child(arguments.all("COMMAND"), toolbox.environment(),
              arguments.text("--json") == standard_output);
  const std::atomic<bool>* stop = hub.settings().context.stop;
  std::optional<Stopwatch> since_stop;
  std::list<ServedTool> tools;
  for (;;) {
    if (const std::optional<int> code = child.exit_code()) return *code;
    if (auto connection = acceptor.accept(10ms)) tools.emplace_back(std::move(connection), hub);
    tools.remove_if([](const ServedTool& tool) { return tool.is_over(); });
    // Ctrl-C reaches the command too, but a signal that was sent to Weft alone does not.
    if (stop != nullptr && *stop && !since_stop) since_stop.emplace();
    if (since_stop && since_stop->seconds() > 1) {
      child.signal(SIGTERM);
      since_stop.emplace();
    }
  }
}

Json record_json(const RunRecord& run) {
  return Json{{"folder", run.folder},
              {"status", to_string(run.status)},
              {"cycles", run.cycles},
              {"program_cycles", run.cycles - run.host_cycles},
              {"host_cycles", run.host_cycles}};
}

bool needs_rerun(const Settings& settings) {
  const Watch& watch = settings.watch;
  return watch.profile || watch.trace || watch.last_state || watch.recording || settings.shakes > 0;
}

/// Of its diagnostics, it keeps those that the first run did not have.
RunSummary look_into(const EndedRun& ended, const Settings& settings) {
  if (!needs_rerun(settings)) {
    RunSummary summary = summarize(ended.result, settings.compile);
    summary.shows_counts = settings.shows_counts;
    summary.diagnostics.clear();
    return summary;
  }
  Simulation simulation(ended.build->program);
  set_host(simulation, ended.script);
  auto [result, summary] = run_job(std::move(simulation), settings);
  summary.diagnostics.erase(summary.diagnostics.begin(),
                            summary.diagnostics.begin() + std::ssize(result.diagnostics()));
  return std::move(summary);
}

Answer answer_without_run(const CommandRecord& found, const Settings& settings, bool interrupted) {
  Answer answer{.report = {.json = json_heading(interrupted         ? "interrupted"
                                                : found.has_refused ? "invalid"
                                                                    : "finished"),
                           .diagnostics = found.diagnostics}};
  if (needs_rerun(settings) && !found.has_refused && !interrupted) {
    answer.report.diagnostics.push_back(
        warning(Code{"no-run"}, {}, "the command ran no program, so there is none to look into"));
  }
  return answer;
}

Answer answer_with_run(const CommandRecord& found, const Settings& settings,
                       const Arguments& arguments) {
  RunSummary run = look_into(*found.reported, settings);
  run.diagnostics.insert(run.diagnostics.begin(), found.diagnostics.begin(),
                         found.diagnostics.end());
  Answer answer{exit_code_of(run), run_report(run, {})};
  if (needs_rerun(settings) || settings.shows_counts) answer.report.text = run_text(run);
  if (!needs_rerun(settings)) return answer;
  const std::string title = std::filesystem::path(found.reported->record.folder).filename();
  return with_views(std::move(answer), arguments, run, title);
}

Answer run_with_tools(const Arguments& arguments, const Context& context) {
  Settings settings;
  read_settings(arguments, context, settings);
  settings.compile.lenient = !settings.run.strict;
  load_machine("wse3-sdk", settings.compile.tunings);  // So that a mistake is found at once.
  Hub hub(settings);                                   // Before --at has set a limit.
  read_watching_options(arguments, settings);

  const int exit_code = attend(arguments, hub);
  const bool interrupted = context.stop != nullptr && *context.stop;
  CommandRecord found = hub.record();
  if (interrupted || (found.reported && found.reported->record.status == Status::interrupted)) {
    settings.watch = {};
    settings.shakes = 0;
  }
  // with_views() would drop these, once they had been counted as told.
  if (settings.watch.last_state)
    std::erase_if(found.diagnostics, [](const Diagnostic& it) { return it.code == "cycle-limit"; });

  Answer answer = found.reported ? answer_with_run(found, settings, arguments)
                                 : answer_without_run(found, settings, interrupted);
  answer.told = found.diagnostics.size();
  answer.report.json["sdk"] =
      Json{{"exit_code", exit_code}, {"runs", list_of(found.runs, record_json)}};
  const Status status = interrupted      ? Status::interrupted
                        : found.reported ? found.reported->record.status
                                         : Status::finished;
  if (status != Status::finished) {
    answer.exit_code = exit_code_of(status, false);
  } else if (exit_code != 0) {
    answer.exit_code = static_cast<ExitCode>(exit_code);
  }
  return answer;
}

}  // namespace

Command sdk_command() {
  Options running = run_options();
  std::ranges::find(running, "--strict", &Option::name)->help =
      "Make faults of accesses out of bounds, and of wavelets that are left over or lost";
  const Options own{{.name = "COMMAND",
                     .help = "The program to run, with its arguments. Weft's options go before it",
                     .takes = Takes::rest},
                    tune_option()};
  return {.name = "sdk",
          .summary = "Run a command with Weft's own cslc, cs_python and cerebras.sdk package",
          .example = "weft sdk --profile ./commands_wse3.sh",
          .options = join({own, running, watching_options()}),
          .run = run_with_tools};
}

}  // namespace weft::sdk
