// A Jacobi sweep, or one color of a red-black one, from one array to another.
//
// A thread has one packet of columns, and streams a run of slabs through its registers: the slab
// ahead of one step is the center of the next, and behind the one after. So it loads each value of
// its own once. The neighbours within a slab are other threads' values, which it finds in the
// cache.
#pragma once

#include <algorithm>
#include <bit>

#include "host/cuda/card.hpp"
#include "host/cuda/sum.cuh"

namespace weft::host {

template <class T>
struct alignas(packet_bytes) Packet {
  static constexpr int size = packet_bytes / sizeof(T);
  T cells[size];
};

/// The packet that starts at a cell, or zeros if that is outside the field.
template <class T>
__device__ Packet<T> load_packet(const T* array, Index at, bool inside = true) {
  if (!inside) return {};
  const uint4 bits = __ldg(reinterpret_cast<const uint4*>(array + at));
  Packet<T> packet;
  memcpy(&packet, &bits, sizeof packet);
  return packet;
}

template <class T>
struct SweepJob {
  Grid grid;
  Method method;
  T omega;
  SourceTerm<T> source;
  const T* from;
  T* to;
  int color;  ///< 0 for Jacobi.
};

/// A packet's first cell.
struct Place {
  Index slab;
  Index row;
  Index column;
};

/// How a field is dealt out. A block's threads form a box whose sides are powers of two, so a
/// narrow field can lend its threads to the other directions.
struct Tiles {
  /// `widest` and `tallest` are in threads. The box is as deep as that leaves room for.
  Tiles(const Grid& grid, int packet_cells, int widest, int tallest, int run_slabs)
      : packet_cells(packet_cells), run(run_slabs) {
    const auto bits_for = [](Index length, int most) {
      return static_cast<int>(std::bit_width(std::size_t(std::min<Index>(length, most) - 1)));
    };
    const Index packets = divide_up(grid.columns, packet_cells);
    column_bits = bits_for(packets, widest);
    row_bits = bits_for(grid.rows, std::min(tallest, block_threads >> column_bits));
    across = divide_up(packets, Index{1} << column_bits);
    down = divide_up(grid.rows, Index{1} << row_bits);
    count = across * down * divide_up(grid.slabs, (block_threads >> column_bits >> row_bits) * run);
  }

  /// Where this thread starts in a tile, which may be outside the field.
  __device__ Place place(unsigned tile) const {
    const unsigned x = threadIdx.x & ((1U << column_bits) - 1);
    const unsigned y = threadIdx.x >> column_bits & ((1U << row_bits) - 1);
    const unsigned z = threadIdx.x >> column_bits >> row_bits;
    const Index depth = block_threads >> column_bits >> row_bits;
    return {.slab = (tile / across / down * depth + z) * run,
            .row = (Index{tile / across % down} << row_bits) + y,
            .column = ((Index{tile % across} << column_bits) + x) * packet_cells};
  }

  int packet_cells;
  int run;  ///< The slabs that one thread takes.
  int column_bits;
  int row_bits;
  unsigned across;
  unsigned down;
  unsigned count;
};

/// A packet's values and all their neighbours.
template <class T>
struct Around {
  Packet<T> behind, center, ahead;
  Packet<T> above, below;  ///< Only in 3-D.
  T left, right;
};

/// Loads the neighbours within the slab.
template <bool solid, class T>
__device__ void load_beside(const SweepJob<T>& job, const Place& place, Index at,
                            Around<T>& around) {
  const Grid& grid = job.grid;
  constexpr int size = Packet<T>::size;
  around.left = place.column > 0 ? __ldg(job.from + at - 1) : 0;
  around.right = place.column + size < grid.columns ? __ldg(job.from + at + size) : 0;
  if constexpr (solid) {
    around.above = load_packet(job.from, at - grid.row_stride, place.row > 0);
    around.below = load_packet(job.from, at + grid.row_stride, place.row + 1 < grid.rows);
  }
}

/// Stores the packet's new values, in the arithmetic of solver.hpp, and adds the squared changes to
/// `sum`. Padding, and cells of the other color, are stored as they were.
template <bool solid, class T>
__device__ void relax_packet(const SweepJob<T>& job, const Place& place, Index at,
                             const Around<T>& around, double& sum) {
  constexpr int size = Packet<T>::size;
  const bool varies = job.source.cells != nullptr;
  const Packet<T> source = load_packet(job.source.cells, at, varies);
  const int inside = static_cast<int>(min(job.grid.columns - place.column, Index{size}));
  const auto parity = static_cast<unsigned>(place.slab + place.row + job.color);  // Size is even.
  Packet<T> next;
#pragma unroll
  for (int i = 0; i < size; ++i) {
    const T old = around.center.cells[i];
    T value = around.behind.cells[i] + around.ahead.cells[i];
    if constexpr (solid) value = value + around.above.cells[i] + around.below.cells[i];
    value = value + (i == 0 ? around.left : around.center.cells[i - 1]);
    value = value + (i == size - 1 ? around.right : around.center.cells[i + 1]);
    value = T{1} / (solid ? 6 : 4) * (value + (varies ? source.cells[i] : job.source.number));
    if (job.method == Method::sor) value = old + job.omega * (value - old);
    const bool moves = i < inside && (job.method == Method::jacobi || (parity + i) % 2 == 0);
    next.cells[i] = moves ? value : old;
    const double change = moves ? value - old : T{0};
    sum += change * change;
  }
  *reinterpret_cast<Packet<T>*>(job.to + at) = next;
}

/// Every thread calls this last, with its own squared changes.
template <class T>
__device__ void end_color(const SweepJob<T>& job, double sum, const Meeting& meeting) {
  sum_over_kernel(Sums<1>{sum}, meeting, [&](const Sums<1>& all) {
    Tally& tally = *meeting.tally;
    tally.sums[0] = job.color == 0 ? all[0] : tally.sums[0] + all[0];
    if (job.color + 1 == Stencil{.method = job.method}.colors()) tally.end_sweep(tally.sums[0]);
  });
}

template <class T, bool solid>
__global__ void __launch_bounds__(block_threads)
    sweep_streamed(SweepJob<T> job, Tiles tiles, Meeting meeting) {
  if (meeting.tally->halted) return;
  const Grid& grid = job.grid;
  const Index stride = grid.slab_stride();
  double sum = 0;
  Place place = tiles.place(blockIdx.x);
  if (place.column < grid.columns && place.row < grid.rows && place.slab < grid.slabs) {
    const Index end = min(place.slab + tiles.run, grid.slabs);
    Index at = grid.cell(place.slab, place.row, place.column).at;
    Around<T> around;
    around.center = load_packet(job.from, at - stride, place.slab > 0);
    around.ahead = load_packet(job.from, at);
    for (; place.slab < end; ++place.slab, at += stride) {
      around.behind = around.center;
      around.center = around.ahead;
      around.ahead = load_packet(job.from, at + stride, place.slab + 1 < grid.slabs);
      load_beside<solid>(job, place, at, around);
      relax_packet<solid>(job, place, at, around, sum);
    }
  }
  end_color(job, sum, meeting);
}

/// The shapes were fitted on an H100. A small field gets short runs, so that it has enough threads.
template <class T>
Tiles streamed_tiles(const Grid& grid) {
  constexpr Index enough_threads = 1 << 18;
  constexpr Index longest_run = 16;
  const Index packets = grid.lines() * divide_up(grid.columns, Packet<T>::size);
  const int run = std::clamp<Index>(packets / enough_threads, 1, longest_run);
  return {grid, Packet<T>::size, grid.solid ? 32 : block_threads, block_threads, run};
}

}  // namespace weft::host
