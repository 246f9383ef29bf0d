// All the arithmetic of the true residual and of conjugate gradients, for every device.
//
// A pass is called for each cell, in any order, and gives that cell's terms of some sums. If it has
// any, `finish` then gets the sums. No pass writes an array in which it reads a neighbour.
#pragma once

#include <variant>

#include "host/backend/grid.hpp"
#include "host/backend/tally.hpp"

namespace weft::host {

template <class T>
struct SourceTerm {
  const T* cells = nullptr;  ///< Null if it is one number.
  T number{};

  /// f - A u, in f64.
  [[gnu::always_inline]] constexpr double residual_at(const T* u, const Cell& cell) const {
    return double{cells != nullptr ? cells[cell.at] : number} - product_at<double>(u, cell);
  }
};

/// The field of conjugate gradients. It takes hundreds of small steps, and rounding each would
/// leave many times the error of rounding once. So what a step loses is carried into the next
/// (Kahan's summation).
template <class T>
struct CarriedField {
  T* u;
  T* carry;
  T unit;  ///< The power of two that r and p are counted in, which keeps their products in range.

  /// Returns the squared change.
  [[gnu::always_inline]] constexpr double add(Index at, T step) const {
    const T owed = step * unit + carry[at];
    const T old = u[at];
    const T value = old + owed;
    const T change = value - old;
    u[at] = value;
    carry[at] = owed - change;
    return double{change} * change;
  }
};

namespace passes {

/// Sums the squares of f - A u and of u, each times `scale`.
template <class T>
struct Measure {
  const T* u;
  SourceTerm<T> f;
  double scale;

  [[gnu::always_inline]] constexpr Sums<2> operator()(const Cell& cell,
                                                      Coefficients /*unused*/) const {
    const double residual = scale * f.residual_at(u, cell);
    const double value = scale * u[cell.at];
    return {residual * residual, value * value};
  }
  static constexpr void finish(const Sums<2>& sums, Tally& tally) { tally.sums = sums; }
};

/// r = f - A u, with nothing carried and no last direction.
template <class T>
struct Restart {
  CarriedField<T> field;
  SourceTerm<T> f;
  double per_unit;
  T *r, *p;

  [[gnu::always_inline]] constexpr Sums<1> operator()(const Cell& cell,
                                                      Coefficients /*unused*/) const {
    const auto residual = static_cast<T>(per_unit * f.residual_at(field.u, cell));
    r[cell.at] = residual;
    p[cell.at] = field.carry[cell.at] = 0;
    return {double{residual} * residual};
  }
  static constexpr void finish(const Sums<1>& sums, Tally& tally) {
    tally.gamma = sums[0];
    tally.coefficients = {};
  }
};

/// to = A from
template <class T>
struct Multiply {
  const T* from;
  T* to;

  [[gnu::always_inline]] constexpr Sums<0> operator()(const Cell& cell,
                                                      Coefficients /*unused*/) const {
    to[cell.at] = product_at<T>(from, cell);
    return {};
  }
};

/// p = r + beta p
template <class T>
struct Turn {
  const T* r;
  T* p;

  [[gnu::always_inline]] constexpr Sums<0> operator()(const Cell& cell, Coefficients by) const {
    p[cell.at] = r[cell.at] + static_cast<T>(by.beta) * p[cell.at];
    return {};
  }
};

/// s = A p, and alpha from p . s
template <class T>
struct Aim {
  const T* p;
  T* s;

  [[gnu::always_inline]] constexpr Sums<1> operator()(const Cell& cell,
                                                      Coefficients /*unused*/) const {
    const T product = product_at<T>(p, cell);
    s[cell.at] = product;
    return {double{product} * p[cell.at]};
  }
  static constexpr void finish(const Sums<1>& sums, Tally& tally) { tally.choose_step(sums[0]); }
};

/// u += alpha p and r -= alpha s
template <class T>
struct Step {
  CarriedField<T> field;
  const T* p;
  const T* s;
  T* r;

  [[gnu::always_inline]] constexpr Sums<2> operator()(const Cell& cell, Coefficients by) const {
    const auto alpha = static_cast<T>(by.alpha);
    const T residual = r[cell.at] - alpha * s[cell.at];
    r[cell.at] = residual;
    return {field.add(cell.at, alpha * p[cell.at]), double{residual} * residual};
  }
  static constexpr void finish(const Sums<2>& sums, Tally& tally) {
    tally.end_iteration(sums[0], sums[1]);
  }
};

/// Given q = A w, moves on u, r and p, and by recurrences s = A p, w = A r and z = A s. The one set
/// of sums gives both of the next coefficients.
template <class T>
struct PipelinedStep {
  CarriedField<T> field;
  const T* q;
  T *r, *p, *s, *w, *z;

  [[gnu::always_inline]] constexpr Sums<3> operator()(const Cell& cell, Coefficients by) const {
    const Index at = cell.at;
    const auto alpha = static_cast<T>(by.alpha);
    const auto beta = static_cast<T>(by.beta);
    const T next_p = r[at] + beta * p[at];
    const T next_s = w[at] + beta * s[at];
    const T next_z = q[at] + beta * z[at];
    const T next_r = r[at] - alpha * next_s;
    const T next_w = w[at] - alpha * next_z;
    p[at] = next_p;
    s[at] = next_s;
    z[at] = next_z;
    r[at] = next_r;
    w[at] = next_w;
    return {field.add(at, alpha * next_p), double{next_r} * next_r, double{next_w} * next_r};
  }
  static constexpr void finish(const Sums<3>& sums, Tally& tally) {
    tally.end_iteration(sums[0], sums[1]);
    const auto [alpha, beta] = tally.coefficients;
    tally.choose_step(beta == 0 ? sums[2] : sums[2] - beta * tally.gamma / alpha);
  }
};

}  // namespace passes

template <class T>
using Pass =
    std::variant<passes::Measure<T>, passes::Restart<T>, passes::Multiply<T>, passes::Turn<T>,
                 passes::Aim<T>, passes::Step<T>, passes::PipelinedStep<T>>;

template <class OnePass>
inline constexpr std::size_t sums_of =
    std::tuple_size_v<std::invoke_result_t<OnePass, Cell, Coefficients>>;
inline constexpr std::size_t most_pass_sums = 3;

}  // namespace weft::host
