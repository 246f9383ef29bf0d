#include "cli/interrupt.hpp"

// Boost 1.74's Asio uses std::exchange without including this.
#include <utility>
//
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "cli/command.hpp"

namespace weft::cli {

struct InterruptWatch::Listener {
  using Clock = std::chrono::steady_clock;

  boost::asio::io_context context;
  boost::asio::signal_set signals{context, SIGINT, SIGTERM};
  std::atomic<bool> requested = false;
  Clock::time_point first;
  std::thread thread;

  void listen() {
    signals.async_wait([this](const boost::system::error_code& cancelled, int) {
      if (cancelled) return;
      if (!requested.exchange(true)) first = Clock::now();
      // Launchers often pass on a signal that the whole process group has had already.
      if (Clock::now() - first >= std::chrono::seconds(1)) {
        std::_Exit(static_cast<int>(ExitCode::interrupted));
      }
      listen();
    });
  }
};

InterruptWatch::InterruptWatch() : listener_(std::make_unique<Listener>()) {
  listener_->listen();
  listener_->thread = std::thread([this] { listener_->context.run(); });
}

InterruptWatch::~InterruptWatch() {
  listener_->context.stop();
  listener_->thread.join();
}

const std::atomic<bool>& InterruptWatch::requested() const { return listener_->requested; }

}  // namespace weft::cli
