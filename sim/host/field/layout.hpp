// How a field lies in memory.
//
// A field is a stack of slabs, and a slab is one row in 2-D or a plane of rows in 3-D. Zeros lie
// all around it, so that no loop tests for the boundary. A row is a whole number of chunks, the
// runs of cells that the blocked kernels hold in registers. Only a narrow field, which is left to
// the plain loop, has its rows packed.
#pragma once

#include <cstdint>
#include <vector>

#include "host/solver.hpp"

namespace weft::host {

using Index = std::int64_t;

inline constexpr Index line_bytes = 64;
inline constexpr Index page_bytes = 4096;

/// How far arrays that are walked together start out of step. The processor matches a load to
/// earlier stores by the address within the page, and stalls on a false match.
inline constexpr Index third_of_a_page = 21 * line_bytes;

/// A level updates this many vectors of a chunk at once: enough to hide the adder's latency.
inline constexpr Index chunk_vectors = 8;

constexpr Index divide_up(Index count, Index unit) { return (count + unit - 1) / unit; }
constexpr Index round_up(Index count, Index unit) { return divide_up(count, unit) * unit; }
constexpr Index cell_bytes(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

struct Range {
  Index begin = 0;
  Index end = 0;

  Index size() const { return end - begin; }
  constexpr bool contains(Index at) const { return at >= begin && at < end; }
};

/// One axis, cut into nearly equal parts.
struct Cut {
  Index length = 1;
  Index parts = 1;

  Range part(Index number) const {
    return {length * number / parts, length * (number + 1) / parts};
  }
  Index longest() const { return divide_up(length, parts); }
};

/// What a kernel is specialised for.
struct Stencil {
  bool solid = false;  ///< Whether the field is 3-D.
  Method method = Method::jacobi;
  bool source_varies = false;

  /// The passes that make up a sweep, and the distance between the columns that one updates.
  constexpr Index colors() const { return method == Method::jacobi ? 1 : 2; }
};

/// The order of the cells within each chunk.
enum class Order : std::uint8_t {
  natural,
  /// Each lane holds a run of neighbouring columns, one in each vector, so that the cells left and
  /// right of a vector are themselves a vector. The vectors of one color come together.
  transposed,
};

/// Strides and offsets count cells.
struct Layout {
  explicit Layout(const Problem& problem);

  Index offset(Index slab, Index row) const {
    return origin + slab * slab_stride + row * row_stride;
  }
  /// Up to a row past the last slab of zeros, which the kernels may prefetch.
  Index bytes() const { return offset(slabs + 1, 1) * cell_size; }
  /// For each column of a chunk, its place there.
  std::vector<Index> places(Order order) const;

  Stencil stencil;
  Index cell_size;
  Index chunk_cells;
  Index columns;
  Index chunks;  ///< In a row.
  Index rows;    ///< In a slab.
  Index slabs;
  Index row_stride;
  Index slab_stride;
  Index origin;
};

/// Whether sweeps write to a second array. Only the plain red-black loop works in place.
bool has_next_field(const Problem& problem);

/// How many arrays of Layout::bytes() the problem needs.
int field_count(const Problem& problem);

}  // namespace weft::host
