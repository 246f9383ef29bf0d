// Wavelets that never reached a reader.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/hang/dead_end_words.hpp"
#include "analysis/hang/hang.hpp"
#include "analysis/hang/mismatches.hpp"
#include "analysis/wording.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

enum class Fate : std::uint8_t { unrouted, dropped, off_edge, left, unhandled };

/// What wavelets that share a warning have in common.
struct Lot {
  Fate fate = Fate::left;
  Color color{};
  Port port = Port::core;
  DeadEnd::Kind refusal = DeadEnd::Kind::no_route;   ///< Of those that are unrouted.
  std::pair<std::string_view, std::uint32_t> place;  ///< A file and an offset, instead of a color.

  friend auto operator<=>(const Lot&, const Lot&) = default;
};

struct Strays {
  std::int64_t count = 0;
  ColorSet colors = 0;
  std::vector<Coord> pes;
  Span span;  ///< For the first PE.
};

void add(Strays& strays, Coord pe, Color color, std::int64_t count, const Span& span) {
  if (!strays.span) strays.span = span;
  strays.count += count;
  strays.colors |= color_bit(color);
  if (strays.pes.empty() || strays.pes.back() != pe) strays.pes.push_back(pe);
}

/// Where the layout painted a route or, if the kernel may write it, where it put that kernel.
Span routed_at(const TileKind& kind, Color color) {
  const Span painted = painted_at(kind, color);
  return painted || !has_color(kind.rewrites.routes, color) ? painted : kind.code_span;
}

/// The routes that a kernel writes all point to one place, so they share a warning.
Lot lot_of(const TileKind& kind, const Loss& loss) {
  const Fate fate = loss.port == Port::core ? Fate::dropped : Fate::off_edge;
  const Span& code = kind.code_span;
  if (painted_at(kind, loss.color) || !has_color(kind.rewrites.routes, loss.color) || !code)
    return {fate, loss.color, loss.port};
  return {.fate = fate, .port = loss.port, .place = {code.file->name, code.offset}};
}

/// The line that sent the wavelets of a buffer, or that should have read or routed them.
Span concerned(const LiveFabric& fabric, Coord pe, const BufferState& buffer) {
  const TileKind& kind = fabric.kind_at(pe);
  const Kernel* kernel = fabric.image().kernel_at(pe);
  if (buffer.sender_pc >= 0) return kernel->code[buffer.sender_pc].span;
  if (fabric.image().by_compass && buffer.kind == BufferState::Kind::input)
    return routed_at(kind, buffer.color);
  if (buffer.socket >= 0) return kernel->sockets[buffer.socket].span;
  if (buffer.kind == BufferState::Kind::notices)
    return std::ranges::find(kernel->tasks, Task::Trigger::teardown, &Task::trigger)->span;
  for (std::size_t i = 0; buffer.kind == BufferState::Kind::input && i < kind.socket_colors.size();
       ++i) {
    if (kind.socket_colors[i] == buffer.color) return kernel->sockets[i].span;
  }
  return routed_at(kind, buffer.color);
}

/// Why a router takes no wavelet from a buffer, in any position of its switches.
std::optional<DeadEnd::Kind> refusal(const LiveFabric& fabric, Coord pe,
                                     const BufferState& buffer) {
  if (!is_in_router(buffer) || fabric.forwards_packets(pe, buffer.color)) return std::nullopt;
  DeadEnd::Kind reason = fabric.lack(pe, buffer.color);
  for (const RuleRef& rule : rules_accepting(fabric.kind_at(pe), buffer.port, buffer.color)) {
    if (fabric.is_torn_down(pe, rule.route->color)) {
      reason = DeadEnd::Kind::torn_down;
    } else if (rule.rule().outputs.has(Port::core) && fabric.lacks_queue(pe, rule.route->color)) {
      reason = DeadEnd::Kind::no_queue;
    } else {
      return std::nullopt;
    }
  }
  return reason;
}

/// Nothing, if its wavelets may only be waiting for their turn.
std::optional<Lot> lot_of(const LiveFabric& fabric, Coord pe, const BufferState& buffer,
                          engine::Ending ending) {
  const bool finished = ending == engine::Ending::finished;
  if (const std::optional<DeadEnd::Kind> reason = refusal(fabric, pe, buffer)) {
    const bool may_change = accepts(fabric.image().kind_at(pe), buffer.port, buffer.color);
    if (may_change && !finished && ending != engine::Ending::deadlock) return std::nullopt;
    const Port port = reason == DeadEnd::Kind::no_route ? buffer.port : Port::core;
    return Lot{Fate::unrouted, buffer.color, port, *reason};
  }
  if (!finished) return std::nullopt;
  if (buffer.kind == BufferState::Kind::notices) return Lot{Fate::unhandled};
  return Lot{Fate::left, buffer.color};
}

Diagnostic describe_unrouted(const LiveFabric& fabric, const Lot& lot, const Strays& strays) {
  const Coord first = strays.pes.front();
  const auto stopped = [&](const std::string& reason, std::string hint) {
    return warning(Code{"wavelets-unrouted"}, strays.span, "{} on {} got no further than {}, {}",
                   counted(strays.count, "wavelet"), name_color(fabric.image(), lot.color),
                   name_pes(strays.pes), reason)
        .with_note(std::move(hint));
  };
  switch (lot.refusal) {
    case DeadEnd::Kind::torn_down:
      return stopped("where that color is torn down",
                     "after a teardown, values and further teardowns wait until the kernel writes "
                     "the route again");
    case DeadEnd::Kind::unconfigured:
      return stopped("where the kernel has not written a route for that color",
                     "the layout paints none there either");
    case DeadEnd::Kind::no_queue:
      return stopped("where no input queue has that color",
                     "the route leads to the core, whose kernel recolors its queues");
    case DeadEnd::Kind::no_mp:
      return stopped("whose router does not forward packets",
                     "a packet goes along its row and then along a column, and every router on "
                     "that way needs `mp`");
    default:
      return stopped(fmt::format("whose router does not accept that color from {}",
                                 name_side(fabric.image(), lot.port)),
                     fmt::format("at PE {}, {}", to_string(first),
                                 name_route(fabric.image(), fabric.kind_at(first), lot.color)));
  }
}

/// Why the tasks of a PE have left wavelets in its input queue.
std::vector<std::string> why_unread(const LiveFabric& fabric, Coord pe, Color color) {
  const Kernel* kernel = fabric.image().kernel_at(pe);
  if (kernel == nullptr || fabric.input_queue(pe, color) == nullptr) return {};
  if (auto lengths = surplus(fabric, pe, color)) return {"the lengths differ: " + *lengths};
  const bool has_reader = !fabric.holdup(pe, {Deed::Kind::receive, number(color)}).steps.empty();
  const DeadEnd end{has_reader ? DeadEnd::Kind::gone_past : DeadEnd::Kind::no_socket, pe,
                    Port::core, color};
  std::vector<std::string> lines = particulars(fabric, end, std::nullopt);
  lines.insert(lines.begin(), fmt::format("PE {} {}", to_string(pe), what_went_wrong(fabric, end)));
  return lines;
}

Diagnostic describe(const LiveFabric& fabric, const Lot& lot, const Strays& strays) {
  const std::string what = fmt::format("{} on {}", counted(strays.count, "wavelet"),
                                       name_colors(fabric.image(), strays.colors));
  const std::string where = name_pes(strays.pes);
  switch (lot.fate) {
    case Fate::unrouted: return describe_unrouted(fabric, lot, strays);
    case Fate::dropped:
      return warning(Code{"wavelets-dropped"}, strays.span,
                     "{} dropped at {} by a route with no output", what, where);
    case Fate::off_edge:
      if (fabric.image().by_compass) {
        return warning(Code{"wavelets-off-edge"}, strays.span,
                       "{} sent {} from {}, where there is no PE", what, compass_name(lot.port),
                       where);
      }
      return warning(Code{"wavelets-off-edge"}, strays.span,
                     "{} sent off the fabric through port {} of {}, with no host stream or cable "
                     "(`--link`) there",
                     what, letter(lot.port), where);
    case Fate::unhandled:
      return warning(Code{"wavelets-left"}, strays.span, "{} left unhandled at {}",
                     counted(strays.count, "teardown"), where)
          .with_note("the handler has not come back from an earlier one");
    case Fate::left: break;
  }
  Diagnostic left =
      warning(Code{"wavelets-left"}, strays.span, "{} left unread at {}", what, where);
  if (!fabric.image().by_compass)
    return std::move(left).with_note(
        "a receive that is missing shifts every later value on its color");
  for (std::string& line : why_unread(fabric, strays.pes.front(), lot.color))
    left.notes.push_back({std::move(line)});
  return left;
}

/// One warning for all the cores that ended or rest in the middle of a packet.
std::optional<Diagnostic> half_packets(const LiveFabric& fabric) {
  std::optional<Diagnostic> report;
  std::vector<Coord> others;
  for_each_coord(fabric.image().kind_of, [&](Coord pe) {
    for (const PacketState& packet : fabric.state_at(pe).packets) {
      if (packet.from != Port::core || fabric.waiting(pe, Port::core, packet.color) != nullptr)
        continue;
      if (report) return others.push_back(pe);
      report = warning(Code{"wavelets-missing"}, sent_at(fabric.image(), pe, packet.color),
                       "PE {} {}", to_string(pe), name_half_packet(fabric.image(), packet))
                   .with_note("until the rest is sent, no other packet can go the same way")
                   .with_note(std::string(false_header_hint));
    }
  });
  if (!others.empty())
    report->notes.push_back({"packets are also unfinished at " + name_pes(others)});
  return report;
}

}  // namespace

std::vector<Diagnostic> stray_wavelets(const Image& image, const Setup& setup,
                                       const engine::Outcome& outcome) {
  const LiveFabric fabric(image, setup, outcome.snapshot);
  const bool finished = outcome.ending == engine::Ending::finished;
  std::map<Lot, Strays> found;
  for (const Loss& loss : outcome.losses) {
    // The fault already tells of a packet that was sent off the fabric.
    if (outcome.fault && fabric.forwards_packets(loss.pe, loss.color)) continue;
    const TileKind& kind = fabric.kind_at(loss.pe);
    add(found[lot_of(kind, loss)], loss.pe, loss.color, loss.count, routed_at(kind, loss.color));
  }
  for_each_coord(image.kind_of, [&](Coord pe) {
    for (const BufferState& buffer : fabric.state_at(pe).buffers) {
      if (const std::optional<Lot> lot = lot_of(fabric, pe, buffer, outcome.ending))
        add(found[*lot], pe, lot->color, buffer.count, concerned(fabric, pe, buffer));
    }
  });

  std::vector<Diagnostic> warnings;
  if (const auto half = finished ? half_packets(fabric) : std::nullopt) warnings.push_back(*half);
  for (const auto& [lot, strays] : found) warnings.push_back(describe(fabric, lot, strays));
  for (std::size_t i = 0; finished && i < setup.inputs.size(); ++i) {
    if (outcome.inputs_unsent[i] == 0) continue;
    const InputStream& stream = setup.inputs[i];
    warnings.push_back(
        warning(Code{"wavelets-unsent"}, {}, "{} of the {} in the stream on {} never entered PE {}",
                grouped(outcome.inputs_unsent[i]), counted(std::ssize(stream.words), "word"),
                name_color(image, stream.at.color), to_string(stream.at.pe)));
  }
  for (std::size_t i = 0; finished && i < setup.cables.size(); ++i) {
    if (outcome.left_on_cables[i] == 0) continue;
    const auto& [from, to] = setup.cables[i];
    warnings.push_back(warning(Code{"wavelets-unsent"}, {},
                               "{} on the cable from PE {} never entered PE {} on {}",
                               counted(outcome.left_on_cables[i], "wavelet"), to_string(from.pe),
                               to_string(to.pe), name_color(image, to.color)));
  }
  return warnings;
}

}  // namespace weft::analysis
