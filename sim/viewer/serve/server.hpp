// The playground's web server. It answers this computer alone, and only its own page.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

#include "commands/command.hpp"
#include "viewer/playground/playground.hpp"

namespace weft::serve {

using playground::Playground;

inline constexpr std::size_t max_request_bytes = std::size_t{1} << 20;
inline constexpr int max_runs_at_once = 2;
inline constexpr std::uint64_t max_run_bytes = std::uint64_t{2} << 30;

struct ServerOptions {
  std::uint16_t port = 0;  ///< 0 takes any that is free.
  std::chrono::seconds run_time{};
  const std::atomic<bool>* stop = nullptr;
  std::function<void(std::uint16_t port)> listening;
};

/// Serves until `stop` is true. Throws Error if it cannot start.
void serve(Playground playground, const ServerOptions& options);

/// `weft serve`.
commands::Command serve_command();

}  // namespace weft::serve
