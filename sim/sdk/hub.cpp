#include "sdk/hub.hpp"

namespace weft::sdk {

Hub::Hub(commands::Settings settings) : settings_(std::move(settings)) {
  const auto guard = [console = std::make_shared<std::mutex>()](auto& speak) {
    speak = [console, unguarded = speak](const auto& what) {
      const std::scoped_lock lock(*console);
      unguarded(what);
    };
  };
  commands::Context& context = settings_.context;
  guard(context.progress);
  guard(context.advise);
  guard(context.show);
  guard(context.log);
}

std::shared_ptr<const Build> Hub::build(const Json& flags) {
  return keep(make_build(flags, settings_));
}

std::shared_ptr<const Build> Hub::open(std::string text) {
  if (const std::scoped_lock lock(mutex_); latest_build_ && latest_build_->text == text)
    return latest_build_;
  return keep(open_build(std::move(text), settings_));
}

std::shared_ptr<const Build> Hub::keep(Build build) {
  const std::scoped_lock lock(mutex_);
  return latest_build_ = std::make_shared<const Build>(std::move(build));
}

void Hub::note(const std::vector<Diagnostic>& diagnostics) {
  const std::scoped_lock lock(mutex_);
  record_.diagnostics.insert(record_.diagnostics.end(), diagnostics.begin(), diagnostics.end());
}

void Hub::note_refusal(const Error& problem) {
  note(problem.diagnostics());
  const std::scoped_lock lock(mutex_);
  record_.has_refused = true;
}

void Hub::show(const Diagnostic& diagnostic) {
  settings_.context.show(diagnostic);
  note({diagnostic});
}

void Hub::add(std::shared_ptr<const EndedRun> run) {
  const std::scoped_lock lock(mutex_);
  record_.runs.push_back(run->record);
  if (!record_.reported || record_.reported->record.status == Status::finished)
    record_.reported = run;
  std::erase_if(latest_runs_,
                [&](const auto& it) { return it->record.folder == run->record.folder; });
  if (latest_runs_.size() == kept_folders) latest_runs_.erase(latest_runs_.begin());
  latest_runs_.push_back(std::move(run));
}

std::shared_ptr<const EndedRun> Hub::latest_run_of(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& run : latest_runs_) {
    if (run->record.folder == folder) return run;
  }
  return nullptr;
}

CommandRecord Hub::record() const {
  const std::scoped_lock lock(mutex_);
  return record_;
}

}  // namespace weft::sdk
