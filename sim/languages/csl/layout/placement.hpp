// What a layout block has said of each PE. Like PEs share one entry, so a wafer takes little room.
#pragma once

#include <map>
#include <unordered_map>

#include "languages/csl/layout/color_config.hpp"

namespace weft::csl {

struct TileCode {
  const File* file = nullptr;
  Value params;
  Span span;  ///< Of the first `@set_tile_code` that gives it.
};

/// A name that PEs may export to the host.
struct HostName {
  std::string name;
  Span span;
  bool is_writable = true;
};

class Placement {
 public:
  static constexpr std::uint32_t no_code = ~std::uint32_t{0};
  struct Tile {
    std::uint32_t code = no_code;  ///< Indexes `codes`.
    std::uint32_t colors = 0;      ///< Indexes `color_sets`.

    friend auto operator<=>(const Tile&, const Tile&) = default;
  };

  Grid<Tile> tiles;  ///< Empty until `@set_rectangle`.
  Span rectangle_span;
  std::vector<TileCode> codes;
  std::vector<ColorConfig> configs;
  std::vector<std::vector<std::uint32_t>> color_sets{1};  ///< Each lists some of `configs`.
  std::vector<HostName> host_names;

  void set_code(Unit& unit, Coord pe, const File& file, const Value& params);
  void set_color(Unit& unit, Coord pe, int color, const Value& settings);

 private:
  /// The values that have been seen, each with something that tells them apart, and their numbers.
  class Seen {
   public:
    /// A new one gets the number `next`.
    std::uint32_t number_of(std::uintptr_t key, const Value& value, std::size_t next);

   private:
    std::unordered_multimap<std::uint64_t, std::tuple<std::uintptr_t, Value, std::uint32_t>> all_;
  };

  Seen seen_codes_;
  Seen seen_configs_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> set_with_config_;
};

/// Fails if a color is configured twice.
void check_unconfigured(const ColorConfig& first, const ColorConfig& second, Coord pe);

}  // namespace weft::csl
