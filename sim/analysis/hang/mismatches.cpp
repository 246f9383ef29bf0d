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

struct Sender {
  Coord pe;
  Color color{};
  std::int64_t on_the_way = 0;  ///< Wavelets in the routers, from its output queue on.
  /// A router before the last has several outputs, so the next router may have its head already.
  bool branches = false;
};

/// The core from which the routes now lead to this one, if there is just one.
std::optional<Sender> sender_to(const LiveFabric& fabric, Coord pe, Color color) {
  if (fabric.filter(pe, color)) return std::nullopt;
  Sender sender{pe, color};
  std::set<std::tuple<Coord, Port, Color>> passed;  // Routes that a kernel writes may loop.
  for (Port port = Port::core; passed.emplace(sender.pe, port, sender.color).second;) {
    std::vector<RuleRef> rules = rules_emitting(fabric.kind_at(sender.pe), port, sender.color);
    std::erase_if(rules, [&](const RuleRef& rule) {
      return rule.position != fabric.position(sender.pe, *rule.route);
    });
    if (rules.size() != 1 || !std::has_single_bit(rules[0].rule().inputs.bits)) break;
    const auto input = static_cast<Port>(std::countr_zero(rules[0].rule().inputs.bits));
    sender.color = rules[0].arriving_color();
    sender.branches |= port != Port::core && !std::has_single_bit(rules[0].rule().outputs.bits);
    if (const BufferState* held = fabric.waiting(sender.pe, input, sender.color))
      sender.on_the_way += held->count;
    if (input == Port::core) return sender;
    if (is_open(fabric.image(), sender.pe, input) ||
        fabric.is_fed_by_host({sender.pe, input, sender.color}))
      break;
    sender.pe = fabric.image().beyond(sender.pe, input);
    port = opposite(input);
  }
  return std::nullopt;
}

std::string line_on(const LiveFabric& fabric, Coord pe, std::int32_t pc) {
  return file_and_line(fabric.image().kernel_at(pe)->code[pc].span);
}

/// Null if no send is under way.
const ThreadState* sending_thread(const LiveFabric& fabric, const Sender& sender) {
  const std::vector<ThreadState>& threads = fabric.state_at(sender.pe).threads;
  const auto found = std::ranges::find(threads, number(sender.color),
                                       [](const ThreadState& it) { return it.sockets[0]; });
  return found == threads.end() ? nullptr : &*found;
}

std::optional<std::string> line_of_last_send(const LiveFabric& fabric, const Sender& sender) {
  const std::vector<LastSend>& sends = fabric.state_at(sender.pe).last_sends;
  const auto last = std::ranges::find(sends, number(sender.color), &LastSend::socket);
  if (last == sends.end()) return std::nullopt;
  return line_on(fabric, sender.pe, last->pc);
}

/// The instructions that receive on a color, in the tasks that have run.
std::set<std::int32_t> past_receives(const LiveFabric& fabric, Coord pe, Color color) {
  const Kernel& kernel = *fabric.image().kernel_at(pe);
  std::set<std::int32_t> places;
  for (const Routine& routine : fabric.deeds_of(kernel).routines) {
    if (status_of(kernel, fabric.state_at(pe), routine) != TaskStatus::ended) continue;
    const auto [first, last] = routine.deeds.equal_range({Deed::Kind::receive, number(color)});
    for (auto place = first; place != last; ++place) places.insert(place->second);
  }
  places.erase(-1);
  return places;
}

std::string fifo_shortfall(const LiveFabric& fabric, Coord pe, const ThreadState& thread) {
  const std::string& fifo = fabric.image().kernel_at(pe)->fifos[thread.channel].name;
  const std::string start =
      fmt::format("PE {} {} {} at {}", to_string(pe), thread.sends ? "pushes" : "pops",
                  counted(thread.total, "value"), line_on(fabric, pe, thread.pc));
  return thread.sends
             ? fmt::format("{}, but the pops from the FIFO `{}` have left room for only {}", start,
                           fifo, grouped(thread.done))
             : fmt::format("{}, but only {} of them came into the FIFO `{}`", start,
                           grouped(thread.done), fifo);
}

}  // namespace

std::optional<std::string> shortfall(const LiveFabric& fabric, Coord pe,
                                     const ThreadState& thread) {
  const auto [done, total] = progress_of(thread);
  if (done == 0 || total < 0) return std::nullopt;
  if (thread.activity == Activity::fifo) return fifo_shortfall(fabric, pe, thread);
  if (thread.activity != Activity::wavelet) return std::nullopt;
  const std::optional<Sender> sender = sender_to(fabric, pe, static_cast<Color>(thread.channel));
  if (!sender || sender->on_the_way > 0 || sending_thread(fabric, *sender) != nullptr)
    return std::nullopt;
  const std::optional<std::string> last = line_of_last_send(fabric, *sender);
  if (!last) return std::nullopt;
  return fmt::format("PE {} wants {} at {}, but only {} came, the last from PE {} at {}",
                     to_string(pe), counted(total, "wavelet"), line_on(fabric, pe, thread.pc),
                     grouped(done), to_string(sender->pe), *last);
}

std::optional<std::string> surplus(const LiveFabric& fabric, Coord pe, Color color) {
  const std::optional<Sender> sender = sender_to(fabric, pe, color);
  const BufferState* unread = fabric.input_queue(pe, color);
  if (!sender || unread == nullptr) return std::nullopt;
  const std::set<std::int32_t> receives = past_receives(fabric, pe, color);
  const std::optional<std::string> last = line_of_last_send(fabric, *sender);
  if (receives.empty() || !last) return std::nullopt;
  const std::string from = to_string(sender->pe);
  const std::string where =
      receives.size() == 1 ? " at " + line_on(fabric, pe, *receives.begin()) : "";
  const std::int64_t left = sender->on_the_way + unread->count;
  const bool is_exact = !sender->branches || sender->on_the_way == 0;

  const ThreadState* send = sending_thread(fabric, *sender);
  const auto [done, total] = send != nullptr ? progress_of(*send) : progress_of({.total = 0});
  if (is_exact && total > 0 && done > left) {
    return fmt::format("PE {} sends {} at {}, but PE {} has received only {} of them{}", from,
                       counted(total, "wavelet"), *last, to_string(pe), grouped(done - left),
                       where);
  }
  return fmt::format("PE {} has sent {}, the last at {}, beyond what PE {} has received{}", from,
                     is_exact ? counted(left, "wavelet") : "wavelets", *last, to_string(pe), where);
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
    WrongColor found{fmt::format("{} on color {}, but its route {} RAMP is for color {}",
                                 sends ? "sends" : "receives", number(bound), sends ? "from" : "to",
                                 number(routed))};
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
