// Waits along routes: upstream for a wavelet, and downstream for room.
#include <algorithm>

#include "analysis/hang/waits.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

/// Whether a rule holds now. If not, `end` is given the reason.
bool is_in_force(const LiveFabric& fabric, const RuleRef& rule, DeadEnd& end) {
  if (fabric.is_torn_down(end.pe, rule.route->color)) {
    end.kind = DeadEnd::Kind::torn_down;
    end.color = rule.route->color;
    return false;
  }
  if (rule.position == fabric.position(end.pe, *rule.route)) return true;
  if (end.kind != DeadEnd::Kind::torn_down) end.kind = DeadEnd::Kind::switched;
  return false;
}

}  // namespace

Waits::Next Waits::after_supply(const Waiter& waiter) {
  const Coord pe = waiter.pe;
  DeadEnd end{fabric_.lack(pe, waiter.color), pe, waiter.port, waiter.color, true};
  std::optional<Next> found;
  for (const RuleRef& rule : rules_emitting(fabric_.kind_at(pe), waiter.port, waiter.color)) {
    if (!is_in_force(fabric_, rule, end)) continue;
    if (const std::optional<Next> source = missing_part(pe, rule)) return *source;
    const Color color = rule.arriving_color();
    for (const Port port : all_ports) {
      if (!rule.rule().inputs.has(port)) continue;
      // A wavelet that is here and does not come out is held by another branch of its multicast.
      if (fabric_.waiting(pe, port, color) != nullptr)
        return Waiter{Waiter::Kind::drain, pe, port, color};
      if (!found || std::holds_alternative<DeadEnd>(*found)) found = source_of(pe, port, color);
    }
  }
  return found.value_or(end);
}

std::optional<Waits::Next> Waits::missing_part(Coord pe, const RuleRef& rule) {
  const Color color = rule.route->color;
  for (const Port port : all_ports) {
    if (rule.route->combine && rule.rule().inputs.has(port) &&
        fabric_.waiting(pe, port, color) == nullptr)
      return source_of(pe, port, color);
  }
  return std::nullopt;
}

Waits::Next Waits::source_of(Coord pe, Port port, Color color) {
  if (port == Port::core) return thread_serving({DeadEnd::Kind::gone_past, pe, port, color, true});
  const std::vector<Cable>& cables = fabric_.setup().cables;
  const auto cable = std::ranges::find(cables, StreamPort{pe, port, color}, &Cable::to);
  if (cable != cables.end())
    return Waiter{Waiter::Kind::supply, cable->from.pe, cable->from.port, cable->from.color};
  if (is_open(image_, pe, port) || fabric_.is_fed_by_host({pe, port, color}))
    return DeadEnd{DeadEnd::Kind::outside, pe, port, color, true};
  return Waiter{Waiter::Kind::supply, image_.beyond(pe, port), opposite(port), color};
}

Waits::Next Waits::after_drain(const Waiter& waiter) {
  const Coord pe = waiter.pe;
  DeadEnd end{fabric_.lack(pe, waiter.color), pe, waiter.port, waiter.color};
  bool accepted = false;
  for (const RuleRef& rule : rules_accepting(fabric_.kind_at(pe), waiter.port, waiter.color)) {
    if (!is_in_force(fabric_, rule, end)) continue;
    accepted = true;
    for (const Port port : all_ports) {
      if (!rule.rule().outputs.has(port)) continue;
      if (const auto blocker = blocker_of(pe, port, rule.route->color)) return *blocker;
    }
    if (const std::optional<Next> source = missing_part(pe, rule)) return *source;
  }
  // All that a wavelet can lack besides its outputs is room to tell the core of a teardown.
  return accepted ? handler_of(pe) : end;
}

/// A host stream or a cable never pushes back.
std::optional<Waits::Next> Waits::blocker_of(Coord pe, Port port, Color color) {
  if (port != Port::core) {
    const Coord taker = image_.beyond(pe, port);
    if (!image_.kind_of.contains(taker) || !is_full(fabric_.waiting(taker, opposite(port), color)))
      return std::nullopt;
    return Waiter{Waiter::Kind::drain, taker, opposite(port), color};
  }
  if (const auto filter = fabric_.filter(pe, color); filter && filter->drops_next())
    return std::nullopt;
  if (fabric_.lacks_queue(pe, color)) return DeadEnd{DeadEnd::Kind::no_queue, pe, port, color};
  if (!is_full(fabric_.input_queue(pe, color))) return std::nullopt;
  return thread_serving({DeadEnd::Kind::gone_past, pe, port, color});
}

}  // namespace weft::analysis
