// Wavelets that never reached a reader.
#include <fmt/core.h>

#include <map>
#include <tuple>

#include "analysis/hang/hang.hpp"
#include "analysis/wording.hpp"
#include "image/route_graph.hpp"

namespace weft::analysis {
namespace {

enum class Fate : std::uint8_t { unrouted, dropped, off_edge, left };

struct Strays {
  std::int64_t count = 0;
  std::vector<Coord> pes;
  Span span;  ///< For the first PE.
};
using Key = std::tuple<Fate, Color, Port>;

void add(Strays& strays, Coord pe, std::int64_t count, const Span& span) {
  if (!strays.span) strays.span = span;
  strays.count += count;
  strays.pes.push_back(pe);
}

/// The line that sent the wavelets of a buffer, or that should have read or routed them.
Span concerned(const Image& image, Coord pe, const BufferState& buffer) {
  const TileKind& kind = image.kind_at(pe);
  const Kernel* kernel = image.kernel_at(pe);
  if (buffer.sender_pc >= 0) return kernel->code[buffer.sender_pc].span;
  for (std::size_t i = 0; buffer.kind == BufferState::Kind::input && i < kind.socket_colors.size();
       ++i) {
    if (kind.socket_colors[i] == buffer.color) return kernel->sockets[i].span;
  }
  return painted_at(kind, buffer.color);
}

Diagnostic describe(const Image& image, const Key& key, const Strays& strays) {
  const auto [fate, color, port] = key;
  const std::string what =
      fmt::format("{} on {}", counted(strays.count, "wavelet"), name_color(image, color));
  const std::string where = name_pes(strays.pes);
  switch (fate) {
    case Fate::unrouted:
      return warning(Code{"wavelets-unrouted"}, strays.span,
                     "{} got no further than {}, whose router does not accept that color from {}",
                     what, where, name_side(port))
          .with_note(fmt::format("at PE {}, {}", to_string(strays.pes.front()),
                                 name_route(image.kind_at(strays.pes.front()), color)));
    case Fate::dropped:
      return warning(Code{"wavelets-dropped"}, strays.span,
                     "{} dropped at {} by a route with no output", what, where);
    case Fate::off_edge:
      return warning(Code{"wavelets-off-edge"}, strays.span,
                     "{} sent off the fabric through port {} of {}, with no host stream there",
                     what, letter(port), where);
    default:
      return warning(Code{"wavelets-left"}, strays.span, "{} left unread at {}", what, where)
          .with_note("a receive that is missing shifts every later value on its color");
  }
}

}  // namespace

std::vector<Diagnostic> stray_wavelets(const Image& image, const Setup& setup,
                                       const engine::Outcome& outcome) {
  const bool finished = outcome.ending == engine::Ending::finished;
  std::map<Key, Strays> found;
  for (const Loss& loss : outcome.losses) {
    const Fate fate = loss.port == Port::core ? Fate::dropped : Fate::off_edge;
    add(found[{fate, loss.color, loss.port}], loss.pe, loss.count,
        painted_at(image.kind_at(loss.pe), loss.color));
  }
  for_each_coord(image.kind_of, [&](Coord pe) {
    for (const BufferState& buffer : outcome.snapshot.at(pe).buffers) {
      const bool routed = buffer.kind == BufferState::Kind::input ||
                          accepts(image.kind_at(pe), buffer.port, buffer.color);
      if (routed && !finished) continue;
      const Key key = routed ? Key{Fate::left, buffer.color, Port::core}
                             : Key{Fate::unrouted, buffer.color, buffer.port};
      add(found[key], pe, buffer.count, concerned(image, pe, buffer));
    }
  });

  std::vector<Diagnostic> warnings;
  for (const auto& [key, strays] : found) warnings.push_back(describe(image, key, strays));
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
                               "{} on the link from PE {} never entered PE {} on {}",
                               counted(outcome.left_on_cables[i], "wavelet"), to_string(from.pe),
                               to_string(to.pe), name_color(image, to.color)));
  }
  return warnings;
}

}  // namespace weft::analysis
