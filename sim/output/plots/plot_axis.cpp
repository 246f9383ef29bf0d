#include "output/plots/plot_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "output/text.hpp"

namespace weft::output {
namespace {

constexpr double margin = 0.05;          ///< Of the range, kept free at each end.
constexpr double largest_shown = 1e300;  ///< So that a range, with its margins, is finite.

constexpr double slack = 1e-9;  ///< Of the range, so that rounding loses no tick at an end.

/// The ticks of one axis are all `in_powers` of ten, as 2.5×10⁷ is, or none is.
Tick labelled_tick(double value, bool in_powers) {
  if (!in_powers || value == 0) {
    const bool whole = value == std::round(value);
    return {value, whole ? grouped(std::llround(value)) : fmt::format("{:.6g}", value)};
  }
  const int power = static_cast<int>(std::floor(std::log10(std::abs(value)) + slack));
  const std::string factor = fmt::format("{:.6g}", value / std::pow(10, power));
  return {.value = value,
          .label = factor == "1" ? "10" : factor + "×10",
          .power = (power < 0 ? "−" : "") + std::to_string(std::abs(power))};
}

/// The least of 1, 2 and 5 times a power of ten that is no less than `step`.
double round_step(double step) {
  const double power = std::pow(10, std::floor(std::log10(step)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= step) return factor * power;
  }
  return 10 * power;
}

}  // namespace

Scale scale_for(const std::vector<double>& values) {
  constexpr double ratio_worth_a_log = 16;
  if (values.empty()) return Scale::linear;
  const auto [least, most] = std::ranges::minmax(values);
  return least > 0 && most >= ratio_worth_a_log * least ? Scale::logarithmic : Scale::linear;
}

Ruler::Ruler(const Axis& axis, std::vector<double> values)
    : title_(axis.title),
      names_(axis.names),
      reversed_(axis.reversed),
      scale_(axis.scale),
      ticks_(axis.ticks) {
  std::erase_if(ticks_, [&](const Tick& tick) { return !shows(tick.value); });
  for (const Tick& tick : ticks_) values.push_back(tick.value);
  std::erase_if(values, [&](double value) { return !shows(value); });
  if (values.empty()) values.push_back(1);
  const bool from_zero = ticks_.empty() && scale_ == Scale::linear;
  if (from_zero) values.push_back(0);

  const auto [least, most] = std::ranges::minmax(values);
  cover(scaled(least), scaled(most));
  if (axis.names) std::tie(low_, high_) = std::pair(least - 0.5, most + 0.5);
  if (from_zero && least == 0) low_ = 0;
  fix_ends(axis);
  std::erase_if(ticks_, [&](const Tick& tick) { return !covers(tick.value); });
  if (!ticks_.empty()) return;
  scale_ == Scale::linear ? add_linear_ticks() : add_logarithmic_ticks();
}

bool Ruler::shows(double value) const {
  return std::abs(value) <= largest_shown && (scale_ == Scale::linear || value > 0);
}

bool Ruler::covers(double value) const {
  return shows(value) && share(value) >= -slack && share(value) <= 1 + slack;
}

double Ruler::share(double value) const {
  const double part = (scaled(value) - low_) / (high_ - low_);
  return reversed_ ? 1 - part : part;
}

double Ruler::scaled(double value) const {
  return scale_ == Scale::linear ? value : std::log10(value);
}

void Ruler::cover(double least, double most) {
  const bool apart = most - least > 1 / largest_shown;
  const double room = apart ? margin * (most - least) : std::max(0.5, margin * std::abs(most));
  low_ = least - room;
  high_ = most + room;
}

/// If all the values lie beyond the one end that is fixed, the other end gives way.
void Ruler::fix_ends(const Axis& axis) {
  if (axis.least && shows(*axis.least)) low_ = scaled(*axis.least);
  if (axis.most && shows(*axis.most)) high_ = scaled(*axis.most);
  const double size = std::max(std::abs(low_), std::abs(high_));
  if (high_ - low_ > std::max(slack * size, 1 / largest_shown)) return;
  if (axis.least) {
    high_ = low_ + std::max(1.0, margin * size);
  } else {
    low_ = high_ - std::max(1.0, margin * size);
  }
}

void Ruler::add_linear_ticks() {
  constexpr int most_steps = 7;
  const double step = round_step((high_ - low_) / most_steps);
  const double size = std::max(std::abs(low_), std::abs(high_));
  const bool in_powers = size >= 1e7 || size < 1e-3;
  for (auto steps = std::lround(std::ceil(low_ / step - slack));; ++steps) {
    const double value = static_cast<double>(steps) * step;
    if (value > high_ + slack * step) return;
    ticks_.push_back(labelled_tick(value, in_powers));
  }
}

void Ruler::add_logarithmic_ticks() {
  constexpr int most_decades = 8;
  const double decades = high_ - low_;
  const int stride = static_cast<int>(std::ceil(decades / most_decades));
  const bool in_powers = high_ >= 6 || low_ <= -4;
  for (int decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
    if (decade % stride != 0) continue;
    for (int digit = 1; digit <= (stride == 1 ? 9 : 1); ++digit) {
      const double value = digit * std::pow(10, decade);
      if (!covers(value)) continue;
      const bool named =
          digit == 1 || decades < 0.7 || (decades < 3.5 && (digit == 2 || digit == 5));
      ticks_.push_back(named ? labelled_tick(value, in_powers) : Tick{value});
      ticks_.back().spare = digit != 1;
    }
  }
}

}  // namespace weft::output
