// The kinds of tile that placing gives rise to. A tile starts idle, and each mark on it leads from
// one kind to another, so like tiles share one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "languages/link/layout.hpp"

namespace weft::linking {

/// Where one PE lies in a marked region.
struct Site {
  Coord pe;  ///< For messages only.
  Flips flips;
  PortSet edges;  ///< The directions in which it is the region's last PE.
};

class KindTable {
 public:
  KindTable(const Layout& layout, const ColorNumbers& colors, const CompiledCode& code);

  /// The kind that a tile becomes when marked. Throws Error for a second route or kernel.
  std::uint32_t after(std::uint32_t kind, std::span<const Mark> marks, const Site& site);
  /// Likewise, for a route that is not among the layout's. It must outlive the table.
  std::uint32_t after(std::uint32_t kind, const RouteMark& mark, Coord pe);

  /// The idle kind and those that the grid holds, which is renumbered to match. Throws Error for
  /// marks that cannot share a tile.
  std::vector<TileKind> finish(Grid<std::uint32_t>& kind_of) const;

 private:
  /// A route mark, with all about a site that changes the route which it gives.
  struct AppliedRoute {
    const RouteMark* mark = nullptr;
    Flips flips;
    PortSet edges;

    friend bool operator==(const AppliedRoute&, const AppliedRoute&) = default;
  };
  /// What tells one kind from another.
  struct KindKey {
    /// In order of color. A color has several only while they are all half routes.
    std::vector<AppliedRoute> routes;
    std::vector<const PacketMark*> packets;  ///< One for a bank.
    std::optional<std::uint32_t> code;

    std::uint64_t hash() const;
    friend bool operator==(const KindKey&, const KindKey&) = default;
  };

  Color color_of(const AppliedRoute& applied) const;
  Route route_of(const AppliedRoute& applied) const;
  void add_route(KindKey& key, const RouteMark& mark, const Site& site) const;
  [[noreturn]] void refuse_second(const Route& first, const Route& second, Coord pe) const;
  void add_code(KindKey& key, std::uint32_t code, Coord pe) const;
  TileKind build(const KindKey& key, Coord pe) const;
  void add_packets(TileKind& kind, const PacketMark& mark, Coord pe) const;
  void add_filters(TileKind& kind) const;

  const Layout& layout_;
  const ColorNumbers& colors_;
  const CompiledCode& code_;
  Interner<KindKey> keys_;
};

}  // namespace weft::linking
