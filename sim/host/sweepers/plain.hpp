// The textbook loop: one pass over the whole field for each sweep, or for each color of a sweep.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "host/field/fields.hpp"

namespace weft::host {

/// Advances the current field by one sweep, and returns its residual.
template <class T>
double plain_sweep(Fields<T>& fields, int threads) {
  const Layout& layout = fields.layout();
  const Kernels<T> kernels = kernels_for<T>(layout.stencil);
  const bool in_place = layout.stencil.method != Method::jacobi;
  constexpr Index most_sums = 65'536;
  const Index lines = layout.slabs * layout.rows;
  const Cut groups{lines, std::min(lines, most_sums)};
  std::vector<double> sums(groups.parts);  // Added in order, whoever made them.
  const auto sweep_rows = [&](Range group, Index color) {
    double sum = 0;
    for (Index line = group.begin; line < group.end; ++line) {
      const Index slab = line / layout.rows;
      const Index row = line % layout.rows;
      const PlainRow<T> job{.from = fields.current(slab, row),
                            .to = in_place ? fields.current(slab, row) : fields.next(slab, row),
                            .source = fields.source(slab, row),
                            .first = in_place ? (slab + row + color) % 2 : 0};
      sum += kernels.plain(job, layout, fields.terms());
    }
    return sum;
  };
  double residual = 0;
  for (Index color = 0; color < layout.stencil.colors(); ++color) {
    on_each_thread(threads, [&](int thread) {
      const Range own = Cut{groups.parts, threads}.part(thread);
      for (Index at = own.begin; at < own.end; ++at) sums[at] = sweep_rows(groups.part(at), color);
    });
    residual += std::accumulate(sums.begin(), sums.end(), 0.0);
  }
  if (!in_place) fields.swap();
  return residual;
}

}  // namespace weft::host
