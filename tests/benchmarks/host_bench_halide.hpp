// The host solver's peer: 2-D Jacobi in f64 with f = 1, tiled in time by Halide. It computes no
// residual and may reorder its sums, both of which are to its advantage.
#pragma once

#include <memory>
#include <vector>

#include "host/solver.hpp"

namespace weft::bench {

class HalideJacobi {
 public:
  struct Schedule {
    int fused_sweeps;
    int strip_columns;
  };

  /// For a square field. Compiles the schedule for this processor.
  HalideJacobi(int side, Schedule schedule, int threads);
  ~HalideJacobi();

  /// Sweeps from random_field(seed) a multiple of `fused_sweeps` times. Returns the seconds taken.
  double run(host::Random start, int sweeps);
  std::vector<double> field() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft::bench
