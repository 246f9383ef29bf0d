#include "analysis/hang/mismatches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

#include "analysis/tasks/task_words.hpp"
#include "analysis/wording.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

struct RampEnd {
  Coord pe;
  Color color{};
};

/// The core from which the routes now lead to this one, if there is just one.
std::optional<RampEnd> sender_to(const LiveFabric& fabric, Coord pe, Color color) {
  std::set<std::tuple<Coord, Port, Color>> passed;  // Routes that a kernel writes may loop.
  for (Port port = Port::core; passed.emplace(pe, port, color).second;) {
    std::vector<RuleRef> rules = rules_emitting(fabric.kind_at(pe), port, color);
    std::erase_if(rules, [&](const RuleRef& rule) {
      return rule.position != fabric.position(pe, *rule.route);
    });
    if (rules.size() != 1 || !std::has_single_bit(rules[0].rule().inputs.bits)) break;
    const auto input = static_cast<Port>(std::countr_zero(rules[0].rule().inputs.bits));
    color = rules[0].arriving_color();
    if (input == Port::core) return RampEnd{pe, color};
    if (is_open(fabric.image(), pe, input)) break;
    pe = fabric.image().beyond(pe, input);
    port = opposite(input);
  }
  return std::nullopt;
}

struct Transfer {
  std::int32_t pc = 0;
  std::int64_t length = 0;
};

/// The operation that is sending or receiving. Without one, the last to send, or the only one to
/// receive in the tasks that have run.
std::optional<Transfer> transfer_at(const LiveFabric& fabric, const RampEnd& end, bool sends) {
  const Kernel* kernel = fabric.image().kernel_at(end.pe);
  if (kernel == nullptr) return std::nullopt;
  const TileState& state = fabric.state_at(end.pe);
  const Deed deed{sends ? Deed::Kind::send : Deed::Kind::receive, number(end.color)};
  if (const Holdup& now = fabric.holdup(end.pe, deed); now.thread && now.steps.empty())
    return Transfer{state.threads[*now.thread].pc, state.threads[*now.thread].total};

  const KernelDeeds& deeds = fabric.deeds_of(*kernel);
  std::set<std::int32_t> places;
  for (const auto& [socket, pc] : state.last_sends) {
    if (sends && socket == deed.what) places.insert(pc);
  }
  for (const Routine& routine : deeds.routines) {
    if (sends || status_of(*kernel, state, routine) != TaskStatus::ended) continue;
    const auto [first, last] = routine.deeds.equal_range(deed);
    for (auto place = first; place != last; ++place) places.insert(place->second);
  }
  if (places.size() != 1 || !deeds.lengths.contains(*places.begin())) return std::nullopt;
  return Transfer{*places.begin(), deeds.lengths.at(*places.begin())};
}

}  // namespace

std::optional<std::string> unequal_lengths(const LiveFabric& fabric, Coord pe, Color color) {
  const std::optional<RampEnd> sender = sender_to(fabric, pe, color);
  if (!sender) return std::nullopt;
  const std::optional<Transfer> send = transfer_at(fabric, *sender, true);
  const std::optional<Transfer> receive = transfer_at(fabric, {pe, color}, false);
  if (!send || !receive || send->length == receive->length) return std::nullopt;
  const auto line = [&](Coord at, const Transfer& transfer) {
    return file_and_line(fabric.image().kernel_at(at)->code[transfer.pc].span);
  };
  return fmt::format("the lengths differ: PE {} sends {} at {}, and PE {} receives {} at {}",
                     to_string(sender->pe), counted(send->length, "element"),
                     line(sender->pe, *send), to_string(pe), grouped(receive->length),
                     line(pe, *receive));
}

std::optional<WrongColor> wrong_color(const LiveFabric& fabric, Coord pe, Color color, bool sends) {
  const Kernel* kernel = fabric.image().kernel_at(pe);
  if (kernel == nullptr) return std::nullopt;
  const TileKind& kind = fabric.kind_at(pe);
  const auto has_queue = [&](Color it) {
    const Socket& socket = kernel->sockets[number(it)];
    return (sends ? socket.output : socket.input).has_value();
  };
  const auto has_route = [&](Color it) {
    return !(sends ? rules_accepting : rules_emitting)(kind, Port::core, it).empty();
  };
  const auto waiting = [&](Color it) {
    return sends ? fabric.waiting(pe, Port::core, it) : fabric.input_queue(pe, it);
  };
  for (int index = 0; index < std::ssize(kernel->sockets); ++index) {
    const auto other = static_cast<Color>(index);
    const auto [bound, routed] =
        has_queue(color) ? std::pair(color, other) : std::pair(other, color);
    const BufferState* held = waiting(sends ? bound : routed);
    if (!has_queue(bound) || has_route(bound) || has_queue(routed) || !has_route(routed) ||
        held == nullptr || (sends && has_color(kernel->host.streams_out, other)))
      continue;
    const Socket& socket = kernel->sockets[number(bound)];
    const Span& binding = sends ? socket.output_bound : socket.input_bound;
    const char* side = sends ? "output" : "input";
    WrongColor found{fmt::format("{} on color {}, but its router {} color {}",
                                 sends ? "sends" : "receives", number(bound),
                                 sends ? "takes from RAMP" : "hands to RAMP", number(routed))};
    if (const std::optional<int> queue = queue_named(*kernel, number(bound), sends)) {
      found.lines.push_back(fmt::format("{} queue {} is bound to color {} at {}", side, *queue,
                                        number(bound), file_and_line(binding)));
    }
    found.lines.push_back(fmt::format("color {} has no {} queue, and {}", number(routed), side,
                                      name_route(fabric.image(), kind, routed)));
    found.lines.push_back(fmt::format("color {} holds {} there", number(held->color),
                                      counted(held->count, "wavelet")));
    return found;
  }
  return std::nullopt;
}

}  // namespace weft::analysis
