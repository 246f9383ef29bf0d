// The search: from each thread that is stuck to a dead end or a circle.
#include "analysis/hang/waits.hpp"

#include <algorithm>

namespace weft::analysis {
namespace {

std::uint64_t key_of(const Image& image, const Waiter& waiter) {
  const unsigned which = waiter.is_in_router() ? number(waiter.color) : waiter.thread;
  return image.kind_of.index(waiter.pe) << 16 | static_cast<unsigned>(waiter.kind) << 12 |
         number(waiter.port) << 8 | which;
}

}  // namespace

std::vector<Cause> Waits::find_causes(const std::vector<Waiter>& awaited) {
  find_stuck_packets();
  std::vector<Cause> causes;
  const auto trace = [&](const Waiter& start) -> Cause& {
    const std::size_t found = follow(start, causes);
    std::vector<Coord>& held = causes[found].held;
    if (held.empty() || held.back() != start.pe) held.push_back(start.pe);
    return causes[found];
  };
  for (const Waiter& start : awaited) trace(start).is_awaited = true;
  for_each_coord(image_.kind_of, [&](Coord pe) {
    for (std::uint8_t index = 0; const ThreadState& thread : fabric_.state_at(pe).threads) {
      const Waiter start{.pe = pe, .thread = index++};
      if (!thread.at_rest && thread.activity != Activity::join) trace(start);
    }
  });
  return causes;
}

std::size_t Waits::follow(const Waiter& start, std::vector<Cause>& causes) {
  const std::size_t fresh = causes.size();
  std::vector<Waiter> path;
  Next at = start;
  for (; const auto* waiter = std::get_if<Waiter>(&at); at = next(path.back())) {
    const auto [entry, is_new] = cause_of_.try_emplace(key_of(image_, *waiter), fresh);
    if (!is_new) {
      const std::size_t found = entry->second;
      if (found == fresh)
        causes.push_back(cause_of_circle({std::ranges::find(path, *waiter), path.end()}));
      for (const Waiter& passed : path) cause_of_[key_of(image_, passed)] = found;
      return found;
    }
    path.push_back(*waiter);
  }
  causes.push_back(cause_at(std::get<DeadEnd>(at), path));
  return fresh;
}

/// A circle that leads through a dead end's mender is told as that dead end.
Cause Waits::cause_of_circle(std::vector<Waiter> circle) {
  for (auto waiter = circle.begin(); waiter != circle.end(); ++waiter) {
    const Next after = step(*waiter);
    if (const auto* end = std::get_if<DeadEnd>(&after)) {
      std::ranges::rotate(circle, waiter + 1);
      return cause_at(*end, circle);
    }
  }
  return {.chain = std::move(circle)};
}

Cause Waits::cause_at(const DeadEnd& end, const std::vector<Waiter>& path) const {
  const auto nearest = std::find_if(path.rbegin(), path.rend(), [&](const Waiter& waiter) {
    return waiter.kind == Waiter::Kind::task ||
           (waiter.kind == Waiter::Kind::thread && !thread_of(waiter).at_rest);
  });
  return {end, {nearest == path.rend() ? path.begin() : nearest.base() - 1, path.end()}};
}

/// A wait for a packet could be on anyone, so it tells less than the dead end does.
bool Waits::is_worth_following(const Waiter& mender) const {
  const ThreadState& thread = thread_of(mender);
  if (thread.at_rest) return false;
  return thread.activity != Activity::wavelet ||
         !fabric_.forwards_packets(mender.pe, color_awaited(mender));
}

Waits::Next Waits::next(const Waiter& waiter) {
  const Next after = step(waiter);
  const auto* end = std::get_if<DeadEnd>(&after);
  const std::optional<Mender> found = end != nullptr ? mender(*end) : std::nullopt;
  return found && is_worth_following(found->thread) ? found->thread : after;
}

Waits::Next Waits::step(const Waiter& waiter) {
  if (waiter.kind == Waiter::Kind::thread) return after_thread(waiter);
  if (waiter.kind == Waiter::Kind::host) return task_serving({DeadEnd::Kind::host, waiter.pe});
  if (waiter.kind == Waiter::Kind::task)
    return Waiter{Waiter::Kind::supply, waiter.pe, Port::core, waiter.color};
  const bool supply = waiter.kind == Waiter::Kind::supply;
  if (fabric_.forwards_packets(waiter.pe, waiter.color))
    return supply ? after_packet_supply(waiter) : after_packet_drain(waiter);
  return supply ? after_supply(waiter) : after_drain(waiter);
}

}  // namespace weft::analysis
