// Fits whole-number constants to published figures, in a way that repeats exactly.
//
// Cycles are nearly linear in the constants, and measuring them is slow. So each round measures
// what one more of each constant adds to each figure, searches that linear model, and moves towards
// what it found as far as a measurement confirms. A constant that no figure feels stays where it
// started.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace weft::bench {

using Constants = std::vector<int>;
using Figures = std::vector<double>;

class Fit {
 public:
  /// Each figure counts by its weight, and so not at all if that is 0. No constant falls below 1.
  Fit(std::function<Figures(const Constants&)> measure, Figures published, Figures weights)
      : measure_(std::move(measure)),
        published_(std::move(published)),
        weights_(std::move(weights)) {}

  Constants from(Constants point) const {
    for (;;) {
      const Figures here = measure_(point);
      Constants next = best_on_model(point, here);
      while (next != point && loss(next, measure_(next)) >= loss(point, here)) {
        for (std::size_t i = 0; i < next.size(); ++i) next[i] = point[i] + (next[i] - point[i]) / 2;
      }
      if (next == point) return point;
      point = next;
    }
  }

 private:
  /// The weighted squares of the relative errors, and a little for the size of each constant.
  /// Without that, one which the figures barely feel would grow until it had taken up some other
  /// error.
  double loss(const Constants& point, const Figures& ours) const {
    constexpr double price_of_one = 5e-5;  // As much as an error of 0.7% in a weight of 1.
    double sum = price_of_one * std::accumulate(point.begin(), point.end(), 0);
    for (std::size_t i = 0; i < ours.size(); ++i)
      sum += weights_[i] * std::pow(ours[i] / published_[i] - 1, 2);
    return sum;
  }

  /// Each moves one constant by one, or trades one constant against another.
  static std::vector<Constants> neighbours_of(const Constants& point) {
    std::vector<Constants> neighbours;
    for (std::size_t i = 0; i < point.size(); ++i) {
      ++neighbours.emplace_back(point)[i];
      if (point[i] > 1) --neighbours.emplace_back(point)[i];
    }
    for (std::size_t down = 0; down < point.size(); ++down) {
      for (std::size_t up = 0; up < point.size() && point[down] > 1; ++up) {
        --neighbours.emplace_back(point)[down];
        ++neighbours.back()[up];
      }
    }
    return neighbours;
  }

  Constants best_on_model(const Constants& origin, const Figures& there) const {
    std::vector<Figures> one_more;
    for (std::size_t i = 0; i < origin.size(); ++i) {
      Constants raised = origin;
      ++raised[i];
      one_more.push_back(measure_(raised));
    }
    const auto predicted_loss = [&](const Constants& point) {
      Figures ours = there;
      for (std::size_t i = 0; i < point.size(); ++i) {
        for (std::size_t f = 0; f < ours.size(); ++f)
          ours[f] += (point[i] - origin[i]) * (one_more[i][f] - there[f]);
      }
      return loss(point, ours);
    };
    for (Constants point = origin;;) {
      const Constants best = std::ranges::min(neighbours_of(point), {}, predicted_loss);
      if (predicted_loss(best) >= predicted_loss(point)) return point;
      point = best;
    }
  }

  std::function<Figures(const Constants&)> measure_;
  Figures published_;
  Figures weights_;
};

}  // namespace weft::bench
