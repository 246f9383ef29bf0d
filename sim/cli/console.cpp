#include "cli/console.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <ostream>

#include "base/text/unicode.hpp"

namespace weft::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::string_view ink_for(Severity severity) {
  switch (severity) {
    case Severity::error: return "\x1b[1;31m";
    case Severity::warning: return "\x1b[1;35m";
    case Severity::note: break;
  }
  return "\x1b[1;36m";
}

/// Picks out "error[some-code]".
std::string in_color(std::string text, const Diagnostic& diagnostic) {
  const std::string label = fmt::format("{}[{}]", to_string(diagnostic.severity), diagnostic.code);
  return text.replace(text.find(label), label.size(),
                      fmt::format("{}{}\x1b[0m", ink_for(diagnostic.severity), label));
}

}  // namespace

Console::Console(std::ostream& stream, const Terminal& terminal)
    : stream_(stream),
      terminal_(terminal),
      logger_(std::make_shared<spdlog::logger>(
          "weft", std::make_shared<spdlog::sinks::ostream_sink_mt>(stream, true))) {
  logger_->set_pattern("[%T.%e] %v");
  set_verbosity(Verbosity::normal);
}

void Console::set_verbosity(Verbosity verbosity) {
  verbosity_ = verbosity;
  logger_->set_level(verbosity == Verbosity::verbose ? spdlog::level::info : spdlog::level::off);
}

void Console::log(std::string_view message) {
  clear_progress();
  logger_->info("{}", printable_line(message));
}

void Console::announce(std::string_view message) {
  stream_ << printable(message) << '\n' << std::flush;
}

void Console::advise(std::string_view message) {
  if (verbosity_ == Verbosity::quiet) return;
  clear_progress();
  announce(message);
}

void Console::show(const Diagnostic& diagnostic) {
  const bool notes = notes_ || verbosity_ == Verbosity::verbose;
  if (diagnostic.severity == Severity::note && !notes) return;
  if (diagnostic.severity != Severity::error && verbosity_ == Verbosity::quiet) return;
  clear_progress();
  stream_ << (terminal_.color ? in_color(render(diagnostic), diagnostic) : render(diagnostic))
          << std::flush;
}

void Console::show_progress(const std::function<std::string()>& wording) {
  if (!terminal_.interactive || verbosity_ == Verbosity::quiet ||
      Clock::now() - drawn_ < terminal_.progress_interval)
    return;
  drawn_ = Clock::now();
  const std::chrono::duration<double> elapsed = drawn_ - started_;
  stream_ << fmt::format("{}{}, {:.0f} s (Ctrl-C stops)", erase_line, printable_line(wording()),
                         elapsed.count())
          << std::flush;
  progress_shown_ = true;
}

void Console::clear_progress() {
  if (progress_shown_) stream_ << erase_line << std::flush;
  progress_shown_ = false;
}

}  // namespace weft::cli
