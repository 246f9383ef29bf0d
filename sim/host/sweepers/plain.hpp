// The textbook loop: one pass over the whole field for each sweep, or for each color of a sweep.
#pragma once

#include <vector>

#include "host/field/fields.hpp"

namespace weft::host {

template <class T>
class PlainSweeper {
 public:
  PlainSweeper(Fields<T>& fields, int threads);

  /// Advances the current field by one sweep, and returns its residual.
  double sweep();

 private:
  double pass(Index color);

  Fields<T>& fields_;
  int threads_;
  Kernels<T> kernels_;
  /// Added in this order whichever thread made them.
  std::vector<double> row_residuals_;
};

}  // namespace weft::host
