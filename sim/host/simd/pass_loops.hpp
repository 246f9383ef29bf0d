// A pass over some groups of cells, in the widest vectors that this processor has.
#pragma once

#include <algorithm>
#include <array>

#include "host/backend/passes.hpp"

namespace weft::host {

struct GroupRun {
  Grid grid;
  Range groups;
  Coefficients coefficients;
  double* sums;  ///< For each sum of the pass, that of every group of the grid.
};

void run_groups(const Pass<float>& pass, const GroupRun& run);
void run_groups(const Pass<double>& pass, const GroupRun& run);

/// In the order that grid.hpp lays down.
inline double ordered_sum(const double* terms, Index count) {
  std::array<double, sum_width> lanes{};
  for (Index first = 0; first < count; first += sum_width) {
    const Index width = std::min<Index>(sum_width, count - first);
    for (Index lane = 0; lane < width; ++lane) lanes[lane] += terms[first + lane];
  }
  for (int half = sum_width / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
  }
  return lanes[0];
}

}  // namespace weft::host
