#include "host/sweepers/blocked.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <span>

#include "host/threads.hpp"

namespace weft::host {
namespace {

Index fringe_chunks(const Layout& layout, Index levels) {
  return divide_up(levels, layout.chunk_cells);
}

/// Where a thread keeps two slabs for each level: by age, row, chunk and level, which is the order
/// of use, so the processor's prefetcher can follow. A chunk of zeros parts the rows, and in 3-D a
/// row of zeros parts the ages. All in cells.
struct Workspace {
  Workspace(const Layout& layout, const Tiling& tiling)
      : level_stride(layout.chunk_cells / layout.stencil.colors()),
        chunk_stride(tiling.levels() * level_stride) {
    const Index chunks = tiling.chunks.longest() + 2 * fringe_chunks(layout, tiling.levels());
    const Index rows = std::min(tiling.rows.longest() + 2 * tiling.levels(), layout.rows);
    const Index page = page_bytes / layout.cell_size;
    row_stride = (std::min(chunks, layout.chunks) + 1) * chunk_stride;
    // The rows that a level reads and the one that it writes start at different quarters of a page,
    // so that they fall in different sets of the cache and no load is mistaken for a store's.
    if (layout.stencil.solid) row_stride = round_up(row_stride, page) + page / 4;
    const Index boundary = layout.stencil.solid ? row_stride : 0;
    age_stride = round_up(rows * row_stride + boundary, page) + page / 2;
    origin = boundary + chunk_stride;
    cells = round_up(origin + 2 * age_stride, page);
  }

  Index level_stride;
  Index chunk_stride;
  Index row_stride;
  Index age_stride;
  Index origin;
  Index cells;
};

Range widen(Range range, Index by, Index limit) {
  return {std::max<Index>(range.begin - by, 0), std::min(range.end + by, limit)};
}

/// One thread's work on one tile after another.
template <class T>
class TileRunner {
 public:
  TileRunner(const Fields<T>& fields, const Tiling& tiling, Index levels, T* memory)
      : fields_(fields), tiling_(tiling), memory_(memory), levels_(levels) {}

  /// Gives each level's sum of squared changes.
  void run(const Tile& tile, std::span<double> residuals) {
    own_ = tile;
    reach_ = {.slabs = widen(tile.slabs, levels_, layout_.slabs + levels_),
              .rows = widen(tile.rows, levels_, layout_.rows),
              .chunks = widen(tile.chunks, fringe_chunks(layout_, levels_), layout_.chunks)};
    std::fill_n(memory_, workspace_.cells, T{});
    sums_.fill(0);
    for (Index slab = reach_.slabs.begin; slab < reach_.slabs.end; slab += tiling_.wave) {
      feed_wave({slab, std::min(slab + tiling_.wave, reach_.slabs.end)});
    }
    for (Index level = 0; level < levels_; ++level) {
      const auto sum = std::span{sums_}.subspan(level * sum_lanes, sum_lanes);
      residuals[level] = std::accumulate(sum.begin(), sum.end(), 0.0);
    }
  }

 private:
  using Sums = std::array<double, max_levels * sum_lanes>;

  /// Each slab follows a row behind the one before, and finds what that one kept still in cache.
  void feed_wave(Range slabs) {
    for (Index lead = reach_.rows.begin; lead < reach_.rows.end + slabs.size() - 1; ++lead) {
      for (Index lag = 0; lag < slabs.size(); ++lag) {
        if (reach_.rows.contains(lead - lag)) feed_row(slabs.begin + lag, lead - lag);
      }
    }
  }

  /// The levels that have work when `slab` arrives. Level k then updates slab - k - 1, which must
  /// lie in the field, and no further from the tile than there are levels after k.
  Range levels_for(Index slab, Index row) const {
    const Index rows_away = std::max({own_.rows.begin - row, row + 1 - own_.rows.end, Index{0}});
    return {std::max<Index>(slab - layout_.slabs, 0),
            std::min({levels_ - rows_away, slab, (slab - own_.slabs.begin + levels_) / 2})};
  }

  void feed_row(Index slab, Index row) {
    const Range levels = levels_for(slab, row);
    if (levels.size() < 0) return;
    if (!own_.rows.contains(row)) return feed(slab, row, reach_.chunks, levels, aside_);
    feed(slab, row, {reach_.chunks.begin, own_.chunks.begin}, levels, aside_);
    feed_own(slab, row, levels);
    feed(slab, row, {own_.chunks.end, reach_.chunks.end}, levels, aside_);
  }

  /// Counts the changes of those levels that are updating a slab of the tile itself.
  void feed_own(Index slab, Index row, Range levels) {
    const Range counted{std::max(levels.begin, slab - own_.slabs.end),
                        std::min(levels.end, slab - own_.slabs.begin)};
    if (counted.size() == levels.size()) return feed(slab, row, own_.chunks, levels, sums_);
    aside_.fill(0);
    feed(slab, row, own_.chunks, levels, aside_);
    for (Index at = counted.begin * sum_lanes; at < counted.end * sum_lanes; ++at) {
      sums_[at] += aside_[at];
    }
  }

  Exit exit_for(Range chunks, Range levels) const {
    if (levels.end < levels_) return Exit::next_level;
    if (!own_.chunks.contains(chunks.begin)) return Exit::nowhere;
    return tiling_.bypass_cache ? Exit::field_past_cache : Exit::field;
  }

  void feed(Index slab, Index row, Range chunks, Range levels, Sums& sums) {
    if (chunks.size() == 0) return;
    const Index column = chunks.begin * layout_.chunk_cells;
    const Index entering = slab - levels.begin;  // Past the field's end, the slab of zeros.
    T* kept = memory_ + workspace_.origin + (row - reach_.rows.begin) * workspace_.row_stride +
              (chunks.begin - reach_.chunks.begin) * workspace_.chunk_stride +
              levels.begin * workspace_.level_stride;
    kernels_.cascade({.chunks = chunks.size(),
                      .columns = layout_.columns - column,
                      .parity = layout_.stencil.colors() == 2 ? (slab + row + 1) % 2 : 0,
                      .levels = levels.size(),
                      .from_first_level = levels.begin == 0,
                      .exit = exit_for(chunks, levels),
                      .terms = fields_.terms(),
                      .sums = &sums[levels.begin * sum_lanes],
                      .in = fields_.current(entering, row) + column,
                      .source = fields_.source(entering - 1, row) + column,
                      .out = fields_.next(slab - levels.end, row) + column,
                      .row_stride = layout_.row_stride,
                      .slab_stride = layout_.slab_stride,
                      .older = kept + slab % 2 * workspace_.age_stride,
                      .center = kept + (slab + 1) % 2 * workspace_.age_stride,
                      .kept_chunk_stride = workspace_.chunk_stride,
                      .kept_row_stride = workspace_.row_stride});
  }

  alignas(line_bytes) Sums sums_{};
  Sums aside_{};  ///< For changes that may be another tile's to count.
  const Fields<T>& fields_;
  const Layout& layout_ = fields_.layout();
  const Tiling& tiling_;
  Kernels<T> kernels_ = kernels_for<T>(layout_.stencil);
  Workspace workspace_{layout_, tiling_};
  T* memory_;
  Index levels_;
  Tile own_;
  Tile reach_;  ///< The tile with its fringe.
};

}  // namespace

Index workspace_bytes(const Layout& layout, const Tiling& tiling) {
  return Workspace{layout, tiling}.cells * layout.cell_size;
}

template <class T>
std::vector<double> BlockedSweeper<T>::look_ahead(Index sweeps) {
  const Index levels = sweeps * tiling_.levels_per_sweep;

  const Index cells = Workspace{fields_.layout(), tiling_}.cells;
  std::vector<double> by_tile(tiling_.tiles() * levels);  // And then by level.
  std::atomic<Index> taken = 0;
  on_each_thread(threads_, [&](int thread) {
    TileRunner<T> runner{fields_, tiling_, levels, workspaces_.as<T>() + thread * cells};
    for (Index tile = taken++; tile < tiling_.tiles(); tile = taken++) {
      runner.run(tiling_.tile(tile), std::span{by_tile}.subspan(tile * levels, levels));
    }
    finish_stores();
  });
  std::vector<double> residuals(sweeps);
  for (Index at = 0; at < tiling_.tiles() * levels; ++at) {
    residuals[at % levels / tiling_.levels_per_sweep] += by_tile[at];
  }
  return residuals;
}

template class BlockedSweeper<float>;
template class BlockedSweeper<double>;

}  // namespace weft::host
