// Standard error: the log, diagnostics, and a line of progress that they write over.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string_view>

#include "base/diagnostic.hpp"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): spdlog's own name.
}

namespace weft::cli {

/// What the process knows of its surroundings. The default is that of a pipe.
struct Terminal {
  bool interactive = false;  ///< Standard error is a terminal.
  bool color = false;
  std::chrono::milliseconds progress_interval{500};  ///< Also the wait before the first.
  const std::atomic<bool>* stop_request = nullptr;   ///< True once Ctrl-C has been pressed.
};

enum class Verbosity : std::uint8_t { quiet, normal, verbose };

class Console {
 public:
  Console(std::ostream& stream, const Terminal& terminal);

  void set_verbosity(Verbosity verbosity);
  /// Shows notes without -v.
  void show_notes() { notes_ = true; }

  /// Shown with -v.
  void log(std::string_view message);
  /// Shown at once, and always.
  void announce(std::string_view message);
  void advise(std::string_view message);
  void show(const Diagnostic& diagnostic);

  /// May be called often: the line is redrawn now and then, and only on a terminal.
  void show_progress(const std::function<std::string()>& wording);
  void clear_progress();

 private:
  using Clock = std::chrono::steady_clock;

  std::ostream& stream_;
  Terminal terminal_;
  std::shared_ptr<spdlog::logger> logger_;
  Verbosity verbosity_ = Verbosity::normal;
  bool notes_ = false;
  bool progress_shown_ = false;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace weft::cli
