#include "host/boundary.hpp"

#include <algorithm>

#include "base/diagnostic.hpp"
#include "host/field/values.hpp"

namespace weft::host {
namespace {

template <class T>
void add_side(Side side, const std::vector<double>& values, const Size& size,
              std::vector<T>& source) {
  if (values.empty()) return;
  const std::vector<Index> cells = cells_along(side, size);
  if (cells.empty() || (values.size() != 1 && values.size() != cells.size())) {
    fail(Code{"bad-problem"}, {},
         "the boundary has {} values at the {}, where a field of {} has {}", values.size(),
         side_names.at(static_cast<std::size_t>(side)), to_string(size), cells.size());
  }
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const auto value = static_cast<T>(values[at % values.size()]);
    if (value != 0) source[cells[at]] += value;
  }
}

template <class T>
void fold_in(const Boundary& boundary, Problem& problem) {
  std::vector<T> source = cells_of<T>(problem.source, problem.size);
  for (std::size_t side = 0; side < boundary.size(); ++side) {
    add_side(static_cast<Side>(side), boundary[side], problem.size, source);
  }
  problem.source = std::move(source);
}

}  // namespace

std::vector<Index> cells_along(Side side, const Size& size) {
  const auto axis = static_cast<std::size_t>(side) / 2;
  if (axis == 0 && !size.planes) return {};
  std::array<Range, 3> box{{{0, size.planes.value_or(1)}, {0, size.rows}, {0, size.columns}}};
  const Index layer = static_cast<int>(side) % 2 == 0 ? 0 : box.at(axis).end - 1;
  box.at(axis) = {layer, layer + 1};
  std::vector<Index> cells;
  for (Index plane = box[0].begin; plane < box[0].end; ++plane) {
    for (Index row = box[1].begin; row < box[1].end; ++row) {
      for (Index column = box[2].begin; column < box[2].end; ++column) {
        cells.push_back((plane * size.rows + row) * size.columns + column);
      }
    }
  }
  return cells;
}

void fold_boundary(const Boundary& boundary, Problem& problem) {
  const auto is_zero = [](const std::vector<double>& values) {
    return std::ranges::count(values, 0.0) == std::ssize(values);
  };
  if (std::ranges::all_of(boundary, is_zero)) return;  // A source of one number is faster.
  check(problem);
  if (problem.precision == Precision::f32) return fold_in<float>(boundary, problem);
  fold_in<double>(boundary, problem);
}

}  // namespace weft::host
