#include "host/field/layout.hpp"

#include <cmath>

#include "host/simd/kernels.hpp"

namespace weft::host {
namespace {

/// Whether the kernels may treat the source as one number f. In 2-D they then compute (s + f) / 4
/// as s / 4 + f / 4, in one instruction, which rounds alike unless s + f overflows or is so small
/// that a quarter of it is inexact. Within these bounds neither can happen, in f32 or f64.
bool is_uniform(const Values& source) {
  const auto* number = std::get_if<double>(&source);
  if (number == nullptr) return false;
  return *number == 0 || (std::abs(*number) > 0x1p-90 && std::abs(*number) < 0x1p90);
}

Index cells_in_chunk(const Problem& problem) {
  return Stencil{.method = problem.method}.colors() * chunk_vectors *
         vector_lanes(problem.precision);
}

/// Whether there are many rows, and three quarters of each would be padding.
bool is_narrow(const Problem& problem) {
  constexpr Index many_rows = 16'384;
  const Size& size = problem.size;
  return size.columns <= cells_in_chunk(problem) / 4 &&
         size.rows > many_rows / size.planes.value_or(1);
}

}  // namespace

bool uses_plain_loop(const Problem& problem) { return problem.plain || is_narrow(problem); }

// Both strides are an odd number of cache lines, which spreads neighbouring rows and planes over
// the cache's sets. The line after a row is also the boundary before the next, and likewise the
// row after a plane.
Layout::Layout(const Problem& problem)
    : stencil{.solid = problem.size.planes.has_value(),
              .method = problem.method,
              .source_varies = !is_uniform(problem.source)},
      cell_size(cell_bytes(problem.precision)),
      chunk_cells(cells_in_chunk(problem)),
      columns(problem.size.columns),
      chunks(divide_up(columns, chunk_cells)),
      rows(stencil.solid ? problem.size.rows : 1),
      slabs(problem.size.planes.value_or(problem.size.rows)),
      row_stride((round_up(chunks * chunk_cells * cell_size, 2 * line_bytes) + line_bytes) /
                 cell_size),
      slab_stride(stencil.solid ? ((rows + 1) | 1) * row_stride : row_stride),
      origin(slab_stride + line_bytes / cell_size) {
  if (!is_narrow(problem)) return;
  // One zero parts the rows, unless a row of zeros follows each.
  row_stride = stencil.solid && rows == 1 ? columns : columns + 1;
  slab_stride = stencil.solid ? (rows + 1) * row_stride : row_stride;
  origin = slab_stride + line_bytes / cell_size;
}

std::vector<Index> Layout::places(Order order) const {
  const Index colors = stencil.colors();
  const Index run = colors * chunk_vectors;
  const Index lanes = chunk_cells / run;
  std::vector<Index> places;
  for (Index column = 0; column < chunk_cells; ++column) {
    const Index vector = column % colors * chunk_vectors + column % run / colors;
    places.push_back(order == Order::natural ? column : vector * lanes + column / run);
  }
  return places;
}

bool has_next_field(const Problem& problem) {
  return !uses_plain_loop(problem) || problem.method == Method::jacobi;
}

int field_count(const Problem& problem) {
  return (has_next_field(problem) ? 2 : 1) + (is_uniform(problem.source) ? 0 : 1);
}

}  // namespace weft::host
