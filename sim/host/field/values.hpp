// A problem's Values, cell by cell.
#pragma once

#include <vector>

#include "host/field/buffer.hpp"
#include "host/field/layout.hpp"
#include "host/field/random.hpp"

namespace weft::host {

inline double value_at(double number, Index /*cell*/) { return number; }
inline double value_at(Random random, Index cell) { return random_value(random.seed, cell); }
template <class T>
double value_at(const std::vector<T>& list, Index cell) {
  return list[cell];
}

/// Rounded to T.
template <class T>
std::vector<T> cells_of(const Values& values, const Size& size) {
  std::vector<T> cells = zeroed_cells<T>(size.cells());
  const auto fill = [&](const auto& kind) {
    for (Index at = 0; at < std::ssize(cells); ++at) cells[at] = static_cast<T>(value_at(kind, at));
  };
  std::visit(fill, values);
  return cells;
}

}  // namespace weft::host
