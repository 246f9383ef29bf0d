#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "cli/command_line.hpp"
#include "cli/interrupt.hpp"
#include "commands/exit_code.hpp"

namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

int main(int argc, char** argv) try {
  // A closed pipe and a cap on file sizes then fail the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  const bool interactive = isatty(STDERR_FILENO) != 0;
  const bool color =
      interactive && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
  const std::atomic<bool>& interrupted = weft::cli::watch_for_interrupts();
  return weft::cli::run_command_line(
      {argv + 1, argv + argc}, std::cout, std::cerr,
      {.interactive = interactive, .color = color, .stop_request = &interrupted},
      weft::engine::find_launch());
} catch (const weft::Error& problem) {
  std::cerr << problem.what();
  return static_cast<int>(weft::commands::ExitCode::bad_input);
}
