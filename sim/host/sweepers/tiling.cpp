#include "host/sweepers/tiling.hpp"

#include <algorithm>

#include "base/computer.hpp"

namespace weft::host {
namespace {

// These were fitted by timing an AMD Zen 3; the speed changes slowly around them. A 3-D tile has a
// fringe on more sides, which makes depth dearer.
constexpr Index flat_sweeps = 16;
constexpr Index solid_sweeps = 6;
static_assert(2 * flat_sweeps <= max_levels);
constexpr Index solid_wave = 2;
constexpr Index solid_rows = 96;

Cut cut(Index length, Index longest) { return {length, divide_up(length, longest)}; }

/// The widest tile whose kept rows in use fill no more than 3/8 of the second-level cache. The rest
/// is for the fields passing through, and for a second thread on the core.
Cut cut_chunks(const Layout& layout, const Tiling& tiling) {
  constexpr Index narrowest = 16;  // Below this the fringe costs more than the misses.
  const Index rows = layout.stencil.solid ? tiling.wave + 3 : 2;
  const Index source_rows = layout.stencil.source_varies ? tiling.levels() : 0;
  const Index bytes = (rows * tiling.sweeps + source_rows) * layout.chunk_cells * layout.cell_size;
  return cut(layout.chunks, std::max(this_processor().l2_bytes * 3 / 8 / bytes, narrowest));
}

/// The cut that all the computer's cores would finish soonest: more tiles share the work more
/// evenly, but each adds a fringe. Counting the cores installed, rather than those that the process
/// may use, keeps the cut the same for every run here.
Cut cut_slabs(const Layout& layout, const Tiling& tiling) {
  const Index cores = std::max(this_processor().installed_cores, 2);
  const auto duration = [&](Index parts) {
    const Index turns = divide_up(parts * tiling.rows.parts * tiling.chunks.parts, cores);
    return turns * (divide_up(layout.slabs, parts) + tiling.levels());
  };
  Index best = 1;
  for (Index parts = 2; parts <= std::min(cores, layout.slabs / tiling.levels()); ++parts) {
    if (duration(parts) < duration(best)) best = parts;
  }
  return {layout.slabs, best};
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
                .bypass_cache = 2 * layout.bytes() > this_processor().last_level_bytes};
  tiling.rows = cut(layout.rows, solid_rows);
  tiling.chunks = cut_chunks(layout, tiling);
  tiling.slabs = cut_slabs(layout, tiling);
  return tiling;
}

}  // namespace weft::host
