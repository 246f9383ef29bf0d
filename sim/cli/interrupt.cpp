#include "cli/interrupt.hpp"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>

#include "commands/exit_code.hpp"

namespace weft::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr unsigned seconds_after_sigterm = 10;

std::atomic<bool> requested = false;
std::atomic<Clock::time_point> first_request = Clock::time_point::max();

void end_at_once(int /*signal*/) { std::_Exit(static_cast<int>(commands::ExitCode::interrupted)); }

void request_stop(int signal) {
  const Clock::time_point now = Clock::now();
  if (!requested.exchange(true)) first_request = now;
  // Launchers often pass on a signal that the whole process group has had already.
  if (now - first_request.load() >= std::chrono::seconds(1)) end_at_once(signal);
  // Whatever sends SIGTERM seldom sends another, and compiling and writing heed no request.
  if (signal == SIGTERM) ::alarm(seconds_after_sigterm);
}

/// Without SA_RESTART, so that a read that is waiting gives up.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

const std::atomic<bool>& watch_for_interrupts() {
  handle(SIGALRM, end_at_once);
  handle(SIGINT, request_stop);
  handle(SIGTERM, request_stop);
  return requested;
}

}  // namespace weft::cli
