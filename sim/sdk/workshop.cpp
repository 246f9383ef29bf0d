#include "sdk/workshop.hpp"

namespace weft::sdk {

Workshop::Workshop(commands::Settings settings) : settings_(std::move(settings)) {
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

std::shared_ptr<const Build> Workshop::build(const Json& flags) {
  return keep(make_build(flags, settings_));
}

std::shared_ptr<const Build> Workshop::open(std::string text) {
  if (const std::scoped_lock lock(mutex_); latest_build_ && latest_build_->text == text)
    return latest_build_;
  return keep(open_build(std::move(text), settings_));
}

std::shared_ptr<const Build> Workshop::keep(Build build) {
  const std::scoped_lock lock(mutex_);
  return latest_build_ = std::make_shared<const Build>(std::move(build));
}

void Workshop::note(const std::vector<Diagnostic>& diagnostics) {
  const std::scoped_lock lock(mutex_);
  findings_.diagnostics.insert(findings_.diagnostics.end(), diagnostics.begin(), diagnostics.end());
}

void Workshop::note_refusal(const Error& problem) {
  note(problem.diagnostics());
  const std::scoped_lock lock(mutex_);
  findings_.has_refused = true;
}

void Workshop::show(const Diagnostic& diagnostic) {
  settings_.context.show(diagnostic);
  note({diagnostic});
}

void Workshop::add(std::shared_ptr<const EndedRun> run) {
  const std::scoped_lock lock(mutex_);
  findings_.runs.push_back(run->record);
  if (!findings_.reported || findings_.reported->record.status == Status::finished)
    findings_.reported = run;
  latest_run_ = std::move(run);
}

std::shared_ptr<const EndedRun> Workshop::latest_run() const {
  const std::scoped_lock lock(mutex_);
  return latest_run_;
}

Findings Workshop::findings() const {
  const std::scoped_lock lock(mutex_);
  return findings_;
}

}  // namespace weft::sdk
