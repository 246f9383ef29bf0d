// What all the tools of one `weft sdk` share. Any thread may use it.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sdk/compiled_folder.hpp"

namespace weft::sdk {

/// In brief.
struct RunRecord {
  std::string folder;
  Status status = Status::finished;
  Cycle cycles = 0;
  Cycle host_cycles = 0;  ///< Of those.
};

struct EndedRun {
  RunRecord record;
  std::shared_ptr<const Build> build;
  std::shared_ptr<const HostScript> script;
  Result result;
};

/// All that has come of the command.
struct CommandRecord {
  std::vector<RunRecord> runs;
  std::shared_ptr<const EndedRun> reported;  ///< The first that failed, or else the last.
  std::vector<Diagnostic> diagnostics;       ///< The user has seen them.
  bool has_refused = false;                  ///< A program, or a call.
};

class Hub {
 public:
  /// A run that is kept holds the memory of all its PEs.
  static constexpr std::size_t kept_folders = 4;

  explicit Hub(commands::Settings settings);

  /// Their context may be used from any thread.
  const commands::Settings& settings() const { return settings_; }

  std::shared_ptr<const Build> build(const Json& flags);
  /// It compiles nothing if that is the latest build.
  std::shared_ptr<const Build> open(std::string text);

  /// For what a tool shows, and for what Weft must.
  void note(const std::vector<Diagnostic>& diagnostics);
  void note_refusal(const Error& problem);
  void show(const Diagnostic& diagnostic);

  void add(std::shared_ptr<const EndedRun> run);
  /// Null if that is not among the last few folders to have run.
  std::shared_ptr<const EndedRun> latest_run_of(const std::string& folder) const;
  CommandRecord record() const;

 private:
  std::shared_ptr<const Build> keep(Build build);

  mutable std::mutex mutex_;
  commands::Settings settings_;
  std::shared_ptr<const Build> latest_build_;
  std::vector<std::shared_ptr<const EndedRun>> latest_runs_;  ///< One for a folder, oldest first.
  CommandRecord record_;
};

}  // namespace weft::sdk
