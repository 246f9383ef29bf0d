#include "host/tiling.hpp"

#include <algorithm>
#include <bit>

#include "host/computer.hpp"

namespace weft::host {
namespace {

// These were fitted by timing an AMD Zen 3; the speed changes slowly around them. A 3-D tile has a
// fringe on more sides, which makes depth dearer.
constexpr Index flat_sweeps = 16;
constexpr Index solid_sweeps = 4;
static_assert(2 * flat_sweeps <= max_levels);
constexpr Index solid_wave = 4;
constexpr Index solid_rows_per_level = 12;

/// Enough to keep a large processor's cores evenly busy.
constexpr Index wanted_tiles = 128;

Cut cut(Index length, Index longest) { return {length, divide_up(length, longest)}; }

/// The widest tile whose kept rows in use fill no more than 3/8 of the second-level cache. The rest
/// is for the fields passing through, and for a second thread on the core.
Cut cut_chunks(const Layout& layout, const Tiling& tiling) {
  constexpr Index narrowest = 16;  // Below this the fringe costs more than the misses.
  const Index rows = layout.stencil.solid ? tiling.wave + 3 : 2;
  const Index source_rows = layout.stencil.source_varies ? tiling.levels() : 0;
  const Index bytes = (rows * tiling.sweeps + source_rows) * layout.chunk_cells * layout.cell_size;
  return cut(layout.chunks, std::max(this_computer().l2_bytes * 3 / 8 / bytes, narrowest));
}

/// Cuts until there are tiles enough, or their fringe would pass an eighth of the work. A power of
/// two divides evenly between the usual numbers of threads.
Cut cut_slabs(const Layout& layout, const Tiling& tiling) {
  const Index most = std::max<Index>(layout.slabs / (8 * tiling.levels()), 1);
  const Index wanted = divide_up(wanted_tiles, tiling.rows.parts * tiling.chunks.parts);
  const auto parts = std::bit_floor(static_cast<std::uint64_t>(std::min(most, wanted)));
  return {layout.slabs, static_cast<Index>(parts)};
}

}  // namespace

Tile Tiling::tile(Index number) const {
  return {.slabs = slabs.part(number / chunks.parts / rows.parts),
          .rows = rows.part(number / chunks.parts % rows.parts),
          .chunks = chunks.part(number % chunks.parts)};
}

Tiling choose_tiling(const Layout& layout) {
  const Stencil& stencil = layout.stencil;
  Tiling tiling{.sweeps = stencil.solid ? solid_sweeps : flat_sweeps,
                .levels_per_sweep = stencil.colors(),
                .wave = stencil.solid ? solid_wave : 1,
                .bypass_cache = 2 * layout.bytes() > this_computer().last_level_bytes};
  tiling.rows = cut(layout.rows, solid_rows_per_level * tiling.levels());
  tiling.chunks = cut_chunks(layout, tiling);
  tiling.slabs = cut_slabs(layout, tiling);
  return tiling;
}

}  // namespace weft::host
