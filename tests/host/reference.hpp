// The solver as its definition reads, sharing no code with it.
#pragma once

#include <cstdint>
#include <vector>

#include "host/solver.hpp"

namespace weft::host {

template <class T>
struct Reference {
  Size size;
  Method method;
  T omega;
  std::vector<T> u;
  std::vector<T> f;

  /// Returns the residual.
  double sweep() {
    const std::vector<T> before = u;
    if (method == Method::jacobi) {
      each_cell([&](std::int64_t cell, std::int64_t) { u[cell] = relaxed(before, cell); });
    } else {
      for (const int color : {0, 1}) update_color(color);
    }
    double residual = 0;
    for (std::size_t cell = 0; cell < u.size(); ++cell) {
      const double change = u[cell] - before[cell];
      residual += change * change;
    }
    return residual;
  }

 private:
  /// Calls `visit` with the cell's number and the sum of its coordinates.
  template <class Visit>
  void each_cell(Visit visit) const {
    const std::int64_t area = size.columns * size.rows;
    for (std::int64_t cell = 0; cell < std::ssize(u); ++cell) {
      visit(cell, cell / area + cell % area / size.columns + cell % size.columns);
    }
  }

  void update_color(int color) {
    each_cell([&](std::int64_t cell, std::int64_t coordinates) {
      if (coordinates % 2 != color) return;
      const T g = relaxed(u, cell);
      u[cell] = method == Method::sor ? u[cell] + omega * (g - u[cell]) : g;
    });
  }

  T relaxed(const std::vector<T>& field, std::int64_t cell) const {
    const auto near = [&](std::int64_t stride, std::int64_t length, int direction) {
      const std::int64_t at = cell / stride % length + direction;
      return at < 0 || at == length ? T{0} : field[cell + direction * stride];
    };
    const T up = near(size.columns, size.rows, -1);
    const T down = near(size.columns, size.rows, 1);
    const T left = near(1, size.columns, -1);
    const T right = near(1, size.columns, 1);
    if (!size.planes) return T{0.25} * ((((up + down) + left) + right) + f[cell]);
    const T front = near(size.columns * size.rows, *size.planes, -1);
    const T back = near(size.columns * size.rows, *size.planes, 1);
    return T{1} / 6 * ((((((front + back) + up) + down) + left) + right) + f[cell]);
  }
};

}  // namespace weft::host
