// One kernel or route often covers PEs with different roles, so a warning here is given only where
// no role can explain what was found. Nor is one given about a route or a queue that a kernel may
// rewrite, since the layout shows only how that starts.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <map>
#include <set>
#include <tuple>

#include "image/route_graph.hpp"
#include "languages/link/findings.hpp"
#include "languages/link/linker.hpp"

namespace weft::linking {
namespace {

/// By port, the colors that a kind of tile takes in and gives out. Its core counts as a neighbour.
struct PortColors {
  std::array<ColorSet, all_ports.size()> takes{};
  std::array<ColorSet, all_ports.size()> gives{};  ///< By rules that have an input.
  ColorSet bound = 0;                              ///< To the kernel's sockets.
};

PortColors port_colors(const TileKind& kind) {
  PortColors ports;
  for (const Route& route : kind.routes) {
    for (const Rule& rule : route.positions) {
      const ColorSet arriving = color_bit(rule.swap ? partner(route.color) : route.color);
      for (const Port port : all_ports) {
        if (rule.inputs.has(port)) ports.takes[number(port)] |= arriving;
        if (rule.outputs.has(port) && !rule.inputs.empty())
          ports.gives[number(port)] |= color_bit(route.color);
      }
    }
  }
  for (ColorSet& colors : ports.takes) colors |= kind.free_colors();
  for (ColorSet& colors : ports.gives) colors &= ~kind.free_colors();
  for (const Color color : kind.socket_colors) ports.bound |= color_bit(color);
  return ports;
}

std::string_view side(Port link) {
  return std::array{"to the left", "to the right", "upward", "downward"}[number(link)];
}

class LooseEndSearch {
 public:
  explicit LooseEndSearch(const Image& image) : image_(image), findings_(image) {
    for (const TileKind& kind : image.kinds) ports_.push_back(port_colors(kind));
  }

  std::vector<Diagnostic> run() && {
    find_unserved_sockets();
    find_unread_deliveries();
    for_each_coord(image_.kind_of, [&](Coord pe) {
      for (const Port link : link_ports) check_link(pe, link);
    });
    return std::move(findings_).warnings();
  }

 private:
  const std::string& name(Color color) const { return image_.color_names[number(color)]; }

  // Links

  void check_link(Coord pe, Port link) {
    const std::uint32_t kind = image_.kind_of[pe];
    ColorSet lost = ports_[kind].gives[number(link)];
    if (lost == 0) return;
    const Coord beyond = image_.beyond(pe, link);
    const std::uint32_t next = image_.kind_of.contains(beyond) ? image_.kind_of[beyond] : 0;
    for (lost &= ~ports_[next].takes[number(opposite(link))]; lost != 0; lost &= lost - 1) {
      const auto color = static_cast<Color>(std::countr_zero(lost));
      const auto [entry, is_new] = by_link_.try_emplace({kind, link, color, next == 0});
      if (is_new) entry->second = findings_.about(color, lost_on_link(pe, link, color));
      findings_.add_pe(entry->second, pe);
    }
  }

  Diagnostic lost_on_link(Coord pe, Port link, Color color) const {
    const Span& span = image_.kind_at(pe).route(color)->span;
    const Coord beyond = image_.beyond(pe, link);
    if (is_open(image_, pe, link)) {
      return warning(Code{"route-open"}, span,
                     "color `{}` leads {} from {{}}, where only a host stream or a link can take "
                     "it; if none is meant, end the route with a bar, `|{}`",
                     name(color),
                     image_.kind_of.contains(beyond) ? "to an idle tile" : "off the fabric",
                     letter(link));
    }
    Diagnostic found = warning(
        Code{"route-dead-end"}, span,
        "color `{}` leads nowhere from {{}}: the next router does not accept it", name(color));
    const std::string way =
        fmt::format("PE {} sends it {}, and PE {}", to_string(pe), side(link), to_string(beyond));
    const Route* const there = image_.kind_at(beyond).route(color);
    if (there == nullptr) return std::move(found).with_note(way + " has no route for it");
    return std::move(found).with_note(fmt::format("{} has {}", way, to_string(*there)),
                                      there->span);
  }

  // Ramps

  /// A route that hands a color to cores, when none of them has a socket for it. Cores with code
  /// are excused if the color is bound elsewhere: they have some other role.
  void find_unread_deliveries() {
    ColorSet bound_anywhere = 0;
    for (const PortColors& ports : ports_) bound_anywhere |= ports.bound;
    const auto origin_of = [](const Route& route) {
      return std::tuple{route.span.file.get(), route.span.offset, route.color};
    };
    std::set<std::tuple<const SourceFile*, std::uint32_t, Color>> excused;
    for (const TileKind& kind : image_.kinds) {
      for (const Route& route : kind.routes) {
        if (kind.kernel >= 0 &&
            (has_color(bound_anywhere, route.color) || kind.rewrites.recolors()))
          excused.insert(origin_of(route));
      }
    }
    for (std::size_t kind = 0; kind < image_.kinds.size(); ++kind) {
      for (const Route& route : image_.kinds[kind].routes) {
        const bool delivers =
            (ports_[kind].gives[number(Port::core)] & color_bit(route.color)) != 0;
        if (!delivers || excused.contains(origin_of(route))) continue;
        const Findings::Id finding = findings_.about(
            route.color, warning(Code{"route-dead-end"}, route.span,
                                 "color `{}` leads nowhere on {{}}: it goes to the core, where no "
                                 "socket is bound to it",
                                 name(route.color)));
        findings_.add_kind(finding, kind);
      }
    }
  }

  /// One direction of one socket of one kernel file, bound to one color.
  struct Use {
    const SourceFile* kernel = nullptr;
    std::string_view socket;
    Color color{};
    bool sends = false;

    friend auto operator<=>(const Use&, const Use&) = default;
  };

  std::vector<Use> uses_of(const TileKind& kind) const {
    std::vector<Use> uses;
    for (std::size_t index = 0; index < kind.socket_colors.size(); ++index) {
      const Kernel& kernel = image_.kernels[kind.kernel];
      const Socket& socket = kernel.sockets[index];
      const Color color = kind.socket_colors[index];
      if (socket.output) uses.push_back({kernel.source.get(), socket.name, color, true});
      if (socket.input) uses.push_back({kernel.source.get(), socket.name, color, false});
    }
    return uses;
  }

  /// A kernel that rewrites its queues may move the socket to any color that has a route.
  bool serves(const TileKind& kind, const Use& use) const {
    const auto has_route = [&](Color color) {
      return (use.sends ? accepts : emits)(kind, Port::core, color);
    };
    const bool moves =
        use.sends ? kind.rewrites.recolors_outputs() : kind.rewrites.recolors_inputs();
    for (int other = 0; moves && other < image_.machine.fabric.colors; ++other) {
      if (has_route(static_cast<Color>(other))) return true;
    }
    return has_route(use.color);
  }

  void find_unserved_sockets() {
    std::set<Use> served;
    for (const TileKind& kind : image_.kinds) {
      for (const Use& use : uses_of(kind)) {
        if (serves(kind, use)) served.insert(use);
      }
    }
    for (std::size_t kind = 0; kind < image_.kinds.size(); ++kind) {
      for (const Use& use : uses_of(image_.kinds[kind])) {
        if (!served.contains(use))
          findings_.add_kind(findings_.about(use.color, unserved(image_.kinds[kind], use)), kind);
      }
    }
  }

  Diagnostic unserved(const TileKind& kind, const Use& use) const {
    Diagnostic found = warning(Code{"socket-unserved"}, kind.code_span,
                               "socket `{}` {} on color `{}`, but on {{}} no route {} the core",
                               use.socket, use.sends ? "sends" : "receives", name(use.color),
                               use.sends ? "accepts that color from" : "hands that color to");
    if (const Route* route = kind.route(use.color)) {
      found.notes.push_back({fmt::format("its route is {}", to_string(*route)), route->span});
    } else if (has_color(image_.bank_colors, use.color)) {
      found.notes.push_back(
          {"that is the color of a bank; for packets, give the routers `mp(region bank)`"});
    }
    return found;
  }

  const Image& image_;
  std::vector<PortColors> ports_;  ///< By kind.
  Findings findings_;
  std::map<std::tuple<std::uint32_t, Port, Color, bool>, Findings::Id> by_link_;
};

}  // namespace

std::vector<Diagnostic> find_loose_ends(const Image& image) { return LooseEndSearch{image}.run(); }

}  // namespace weft::linking
