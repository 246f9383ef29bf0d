// The arrays that passes work on, and the one order in which a sum over them is taken.
//
// Floating-point addition is not associative, so a sum is the same on every device and for every
// number of threads only if its order is fixed. Cells are numbered as in Values, and cut into
// groups of `group_cells`. The terms of a group are dealt out to `sum_width` lanes in turn, and
// each lane adds its own in order. Then the upper half of the lanes is added to the lower half
// until one lane is left. With four lanes, six terms would be summed as
//
//   ((t0 + t4) + t2) + ((t1 + t5) + t3)
//
// The groups' sums are added up by the same rule.
//
// What is called for each cell is always inlined, since a call would keep the CPU from using
// vectors.
#pragma once

#include "host/field/layout.hpp"

namespace weft::host {

inline constexpr int sum_width = 256;
inline constexpr int group_cells = 8 * sum_width;

/// A cell's place in an array, and which neighbours it has in the field.
struct Cell {
  Index at;
  Index row_stride;
  Index slab_stride;
  bool solid;
  bool behind, ahead;  ///< In the slabs before and after.
  bool above, below;   ///< In the rows before and after, within a slab.
  bool left, right;
};

/// As in a Layout, a slab is one row in 2-D and a plane in 3-D. No zeros lie around the field.
struct Grid {
  explicit Grid(const Size& size)
      : solid(size.planes.has_value()),
        columns(size.columns),
        rows(solid ? size.rows : 1),
        slabs(size.planes.value_or(size.rows)),
        row_stride(columns) {}

  constexpr Index lines() const { return slabs * rows; }
  constexpr Index cells() const { return lines() * columns; }
  constexpr Index groups() const { return divide_up(cells(), group_cells); }
  constexpr Index slab_stride() const { return rows * row_stride; }

  constexpr Cell cell(Index slab, Index row, Index column) const {
    return {.at = slab * slab_stride() + row * row_stride + column,
            .row_stride = row_stride,
            .slab_stride = slab_stride(),
            .solid = solid,
            .behind = slab != 0,
            .ahead = slab + 1 != slabs,
            .above = row != 0,
            .below = row + 1 != rows,
            .left = column != 0,
            .right = column + 1 != columns};
  }

  bool solid;
  Index columns;
  Index rows;  ///< In a slab.
  Index slabs;
  Index row_stride;  ///< A device may pad its rows.
};

/// (A u) at a cell, worked out in Real. Neighbours are close, so the difference of two is nearly
/// exact, where 4 u less their sum would lose most of its digits.
template <class Real, class T>
[[gnu::always_inline]] constexpr Real product_at(const T* u, const Cell& cell) {
  const Real own = u[cell.at];
  const auto less = [&](bool inside, Index offset) {
    return own - static_cast<Real>(inside ? u[cell.at + offset] : T{0});
  };
  Real sum = less(cell.behind, -cell.slab_stride) + less(cell.ahead, cell.slab_stride);
  if (cell.solid)
    sum = sum + less(cell.above, -cell.row_stride) + less(cell.below, cell.row_stride);
  return sum + less(cell.left, -1) + less(cell.right, 1);
}

}  // namespace weft::host
