// The two ways to sweep on a GPU that streaming is measured against. They share its arithmetic, its
// packets and its sum, and differ only in how a thread comes by its neighbours.
#pragma once

#include <cuda_pipeline.h>

#include "host/cuda/sweep_kernel.cuh"

namespace weft::bench {

using namespace host;

/// Every neighbour is loaded from memory, and the caches do what they can. A block takes tile after
/// tile, so that it joins in the sum only once.
template <class T, bool solid>
__global__ void __launch_bounds__(block_threads)
    sweep_plain(SweepJob<T> job, Tiles tiles, Meeting meeting) {
  if (meeting.tally->halted) return;
  const Grid& grid = job.grid;
  double sum = 0;
  for (unsigned tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
    const Place place = tiles.place(tile);
    if (place.column >= grid.columns || place.row >= grid.rows || place.slab >= grid.slabs)
      continue;
    const Cell cell = grid.cell(place.slab, place.row, place.column);
    Around<T> around{.behind = load_packet(job.from, cell.at - cell.slab_stride, cell.behind),
                     .center = load_packet(job.from, cell.at),
                     .ahead = load_packet(job.from, cell.at + cell.slab_stride, cell.ahead)};
    load_beside<solid>(job, place, cell.at, around);
    relax_packet<solid>(job, place, cell.at, around, sum);
  }
  end_color(job, sum, meeting);
}

/// A tile with a halo all round, in packets.
struct SharedBox {
  constexpr SharedBox(const Tiles& tiles, bool solid)
      : width((1 << tiles.column_bits) + 2),
        height((1 << tiles.row_bits) + (solid ? 2 : 0)),
        depth((block_threads >> tiles.column_bits >> tiles.row_bits) * tiles.run + 2) {}

  constexpr int bytes() const { return width * height * depth * packet_bytes; }

  int width;
  int height;
  int depth;
};

/// A block copies its tile into shared memory, and finds every neighbour there.
template <class T, bool solid, int run>
__global__ void __launch_bounds__(block_threads)
    sweep_shared(SweepJob<T> job, Tiles tiles, Meeting meeting) {
  if (meeting.tally->halted) return;
  extern __shared__ uint4 memory[];
  constexpr int size = Packet<T>::size;
  const Grid& grid = job.grid;
  const SharedBox box{tiles, solid};
  const int layer = box.width * box.height;
  const int x = threadIdx.x % (1 << tiles.column_bits);
  const int y = (threadIdx.x >> tiles.column_bits) % (1 << tiles.row_bits);
  const int z = (threadIdx.x >> tiles.column_bits >> tiles.row_bits) * run;
  auto* own =
      reinterpret_cast<Packet<T>*>(memory) + (z + 1) * layer + (y + solid) * box.width + x + 1;
  double sum = 0;
  for (unsigned tile = blockIdx.x; tile < tiles.count; tile += gridDim.x) {
    const Place first = tiles.place(tile);
    const auto is_inside = [&](const Place& place) {
      return Range{0, grid.slabs}.contains(place.slab) && Range{0, grid.rows}.contains(place.row) &&
             Range{0, grid.columns}.contains(place.column);
    };
    const auto fetch = [&](int slabs, int rows, int packets) {
      const Place place{first.slab + slabs, first.row + rows, first.column + packets * size};
      const bool inside = is_inside(place);
      const Index at = inside ? grid.cell(place.slab, place.row, place.column).at : 0;
      __pipeline_memcpy_async(own + slabs * layer + rows * box.width + packets, job.from + at,
                              packet_bytes, inside ? 0 : packet_bytes);
    };
    if (z == 0) fetch(-1, 0, 0);
    if (z + run + 2 == box.depth) fetch(run, 0, 0);
#pragma unroll
    for (int slab = 0; slab < run; ++slab) {
      fetch(slab, 0, 0);
      if (x == 0) fetch(slab, 0, -1);
      if (x + 3 == box.width) fetch(slab, 0, 1);
      if (solid && y == 0) fetch(slab, -1, 0);
      if (solid && y + 3 == box.height) fetch(slab, 1, 0);
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
#pragma unroll
    for (int slab = 0; slab < run; ++slab) {
      const Place place{first.slab + slab, first.row, first.column};
      if (!is_inside(place)) break;
      const Packet<T>* here = own + slab * layer;
      const Around<T> around{here[-layer],     here[0],         here[layer],
                             here[-box.width], here[box.width], here[-1].cells[size - 1],
                             here[1].cells[0]};
      relax_packet<solid>(job, place, grid.cell(place.slab, place.row, place.column).at, around,
                          sum);
    }
    __syncthreads();
  }
  end_color(job, sum, meeting);
}

}  // namespace weft::bench
