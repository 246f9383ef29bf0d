// Values of u outside the field.
//
// Every solver, on the host or the fabric, takes u = 0 outside. A neighbour whose value is known
// only adds a constant to a cell's equation, so it moves into that cell's source term instead.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "host/solver.hpp"

namespace weft::host {

/// Before the first and after the last plane, row and column: the order of the stencil's sum. Row 0
/// is at the bottom, as it is on the fabric.
enum class Side : std::uint8_t { front, back, bottom, top, left, right };
inline constexpr std::array<std::string_view, 6> side_names{"front", "back", "bottom",
                                                            "top",   "left", "right"};

/// By Side. Each has no value, which stands for 0; or one for the whole side; or one for each cell
/// that touches the side, in the order of Values.
using Boundary = std::array<std::vector<double>, side_names.size()>;

/// The numbers of the cells that lie along a side, in order. In 2-D the front and back have none.
std::vector<std::int64_t> cells_along(Side side, const Size& size);

/// Adds to the source term of each cell its neighbours outside the field, one at a time in the
/// order of Side. Each value and each sum is rounded to the problem's precision, and zeros are left
/// out. Throws an Error as check() does, or if the boundary does not fit the field.
void fold_boundary(const Boundary& boundary, Problem& problem);

}  // namespace weft::host
