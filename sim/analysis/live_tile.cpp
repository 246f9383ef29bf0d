#include "analysis/live_tile.hpp"

#include <algorithm>

#include "fabric/core/gates.hpp"

namespace weft::analysis {

TileKind as_it_stands(TileKind kind, const TileState& state) {
  for (const RouteState& written : state.routes) {
    std::erase_if(kind.routes, [&](const Route& route) { return route.color == written.color; });
    kind.routes.push_back(written.setting.as_route(written.color));
  }
  std::ranges::sort(kind.routes, {}, &Route::color);
  return kind;
}

Color color_of(const TileKind& kind, const TileState& state, int socket, bool sends) {
  if (state.sockets.empty()) return kind.socket_colors[socket];
  return sends ? state.sockets[socket].output : state.sockets[socket].input;
}

bool has_ended(const TileState& state) {
  return state.ended_pc >= 0 && std::ranges::all_of(state.threads, [](const ThreadState& thread) {
           return thread.activity == Activity::rest;
         });
}

bool awaits_teardown(const Kernel& kernel, const ThreadState& thread) {
  bool awaits = false;
  for (const int task : fabric::tasks_of(kernel.code[thread.pc])) {
    if (!kernel.tasks[task].can_start()) continue;
    if (kernel.tasks[task].trigger != Task::Trigger::teardown) return false;
    awaits = true;
  }
  return awaits;
}

}  // namespace weft::analysis
