#include "commands/sweep/points.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/lockstep.hpp"
#include "commands/run/experiment.hpp"
#include "commands/shared/options.hpp"
#include "commands/sweep/plan/plan.hpp"
#include "machine/profile.hpp"

namespace weft::commands {
namespace {

std::string cell_of(const Figure::Value& value) {
  return std::visit(
      []<class Value>(const Value& held) -> std::string {
        if constexpr (std::is_same_v<Value, std::monostate>) {
          return "";
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

SweepRow row_of(const Report& report, bool timed) {
  SweepRow row{
      {{"status", std::string(to_string(report.status))}, {"profile", one_line(report.made_on)}}};
  for (const Figure& figure : report.figures) {
    if (timed || figure.kind != Figure::Kind::wall_time)
      row.cells[one_line(figure.name)] = cell_of(figure.value);
  }
  const auto worst = std::ranges::max_element(report.diagnostics, {}, &Diagnostic::severity);
  if (worst == report.diagnostics.end() || worst->severity == Severity::note) return row;
  row.cells["message"] = message_of(*worst);
  if (row.finished() && worst->severity == Severity::error) row.cells["status"] = "differs";
  return row;
}

}  // namespace

Options options_in_sweep(const Command& command) {
  Options options = command.options;
  std::erase_if(options, [](const Option& it) { return it.for_one_run || is_written(it.file); });
  return options;
}

PointRunner::PointRunner(const Command& command, std::vector<std::string> folders,
                         const Context& context, bool timed)
    : command_(command), folders_(std::move(folders)), context_(context), timed_(timed) {}

void PointRunner::enter_inputs(const SweepPoint& point) const {
  for (const auto& [option, file] : named_files(point))
    context_.files->enter(file, option->file, std::string(option->name));
}

Fingerprints PointRunner::rehearse(const SweepPoint& point) const {
  // A point that names no file reads none, and what is in a pipe must be left for its run.
  bool reads = !folders_.empty();
  for (const auto& [option, file] : named_files(point)) {
    std::error_code problem;
    if (std::filesystem::is_other(file, problem)) return {};
    reads = reads || std::filesystem::exists(file, problem);
  }
  const Context context = context_for({.stop = context_.stop});
  try {
    if (reads) command_.sweepable->rehearse(arguments_of(point), context);
  } catch (const Error& problem) {
    if (is_file_clash(problem)) throw;  // Any other mistake will make a row.
  }
  return context.files->fingerprints();
}

void PointRunner::check_ranks_agree(const SweepPlan& plan, const std::string& origin) const {
  if (context_.ranks->count() == 1) return;
  std::string points;
  for (const SweepPoint& point : plan.points) {
    for (const std::string& cell : point.cells) points += cell + '\n';
    for (const Assignment& setting : point.settings) {
      if (plan.bears_on_rows(setting, timed_))
        points += fmt::format("{}={}\n", setting.name(), setting.value);
    }
  }
  context_.files->note_reading(origin, points);
  check_same_job(context_);
  for (const SweepPoint& point : plan.points) {
    if (!compare_files(point)) return;
  }
}

bool PointRunner::compare_files(const SweepPoint& point) const {
  bool reads = !folders_.empty();
  bool piped = false;
  for (const auto& [option, file] : named_files(point)) {
    std::error_code problem;
    piped = piped || std::filesystem::is_other(file, problem);
    reads = reads || std::filesystem::exists(file, problem);
  }
  engine::Ranks& ranks = *context_.ranks;
  const bool stopped = context_.stop != nullptr && *context_.stop;
  const auto [all_go_on, none_reads, none_piped] = ranks.least({!stopped, !reads, !piped});
  if (all_go_on == 0 || none_reads != 0 || none_piped == 0) return all_go_on != 0;

  Context context = context_for({.stop = context_.stop});
  context.files->keep_readings();
  std::exception_ptr failure;
  try {
    command_.sweepable->rehearse(arguments_of(point), context);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  // A mistake that every rank finds will make a row.
  const bool all_failed = ranks.least({failure != nullptr, 0, 0})[0] != 0;
  if (failure && !all_failed) std::rethrow_exception(failure);
  context.ranks = &ranks;
  check_same_job(context);
  return true;
}

SweepRow PointRunner::operator()(const SweepPoint& point, const PointOptions& options) const {
  Arguments arguments = arguments_of(point);
  arguments.values.try_emplace("--threads", 1, std::to_string(options.threads));
  const Context context = context_for(options);
  SweepRow row = row_of(command_.run(arguments, context).report, timed_);
  row.files = context.files->fingerprints();
  return row;
}

std::function<int(const SweepPoint&)> PointRunner::clocks() const {
  using Choice = std::vector<std::vector<std::string>>;  // All that can choose a machine.
  return [this, known = std::map<Choice, int>()](const SweepPoint& point) mutable {
    const Arguments arguments = arguments_of(point);
    int& mhz =
        known[{arguments.all("PROGRAM"), arguments.all("--machine"), arguments.all("--tune")}];
    if (mhz > 0) return mhz;
    Settings settings;
    if (arguments.has("PROGRAM")) {
      settings = read_program(arguments, context_for({})).settings;
    } else {
      read_settings(arguments, context_for({}), settings);
    }
    const CompileOptions& chosen = settings.compile;
    return mhz = load_machine(chosen.machine, chosen.tunings, settings.search()).core.clock_mhz;
  };
}

Arguments PointRunner::arguments_of(const SweepPoint& point) const {
  Arguments arguments{{{"-I", folders_}}};
  for (const auto& [option, key, value] : point.settings) {
    arguments.values[option].push_back(key.empty() ? value : fmt::format("{}={}", key, value));
  }
  return arguments;
}

Context PointRunner::context_for(const PointOptions& options) const {
  return {.files = std::make_shared<FileLedger>(context_.files.get()),
          .writes_files = false,
          .stop = options.stop,
          .claim_memory = options.claim_memory};
}

std::vector<std::pair<const Option*, std::string>> PointRunner::named_files(
    const SweepPoint& point) const {
  std::vector<std::pair<const Option*, std::string>> files;
  for (const Assignment& setting : point.settings) {
    const Option& option = *std::ranges::find(command_.options, setting.option, &Option::name);
    if (option.file != FileUse::none) files.emplace_back(&option, setting.value);
  }
  return files;
}

}  // namespace weft::commands
