// One run of an SdkRuntime, from its run() to its stop().
#pragma once

#include <atomic>
#include <filesystem>
#include <set>

#include "base/stopwatch.hpp"
#include "engine/session.hpp"
#include "sdk/hub.hpp"

namespace weft::sdk {

class LiveRun {
 public:
  /// It is interrupted if the connection closes. It leaves its logs in `log_folder`.
  LiveRun(Hub& hub, const Connection& connection, std::shared_ptr<const Build> build,
          std::string folder, std::filesystem::path log_folder);

  const HostScript& script() const { return *script_; }
  engine::Session& session() { return *session_; }

  /// Returns its number. Nothing happens until catch_up().
  std::size_t add(HostCall call);
  /// Returns false if the run has failed, and must be ended. Throws Error under --strict for a copy
  /// that was too long.
  bool catch_up(engine::Goal goal);
  /// For a tool that has gone: warns of the calls that it made after its last wait.
  void tell_dropped_calls();
  /// For a tool that has gone: runs what it had launched, as the machine would.
  void run_on_alone();
  /// Tells the user and the hub how it went. Calls that it has not got to are dropped.
  std::shared_ptr<const EndedRun> end(bool was_stopped);

 private:
  RunOptions run_options();
  void watch(Cycle cycle);
  void tell_overruns();
  void tell_diagnostics(const Result& result, bool was_stopped);
  void tell_long_wait(Cycle cycle);
  void tell_impatience(const Result& result);

  Hub& hub_;
  const Connection& connection_;
  std::shared_ptr<const Build> build_;
  std::string folder_;
  std::filesystem::path log_folder_;
  std::shared_ptr<HostScript> script_ = std::make_shared<HostScript>();
  std::size_t caught_up_ = 0;  ///< Calls that the engine has been given.
  std::set<std::string> overrun_labels_;
  std::atomic<bool> stop_ = false;
  bool is_alone_ = false;
  Cycle latest_cycle_ = 0;  ///< That the engine has told of.
  Cycle waits_since_ = 0;
  bool has_told_long_wait_ = false;
  Stopwatch since_start_;
  Stopwatch waiting_;
  double next_look_ = 0;  ///< On that stopwatch.
  Simulation simulation_{build_->program};
  std::unique_ptr<engine::Session> session_;
};

}  // namespace weft::sdk
