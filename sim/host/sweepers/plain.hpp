// The textbook loop: one pass over the whole field for each sweep, or for each color of a sweep.
#pragma once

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
  std::vector<double> of_rows(layout.slabs * layout.rows);  // Added in order, whoever made them.
  double residual = 0;
  for (Index color = 0; color < layout.stencil.colors(); ++color) {
    for_each_row(layout, threads, [&](Index slab, Index row) {
      const PlainRow<T> job{.from = fields.current(slab, row),
                            .to = in_place ? fields.current(slab, row) : fields.next(slab, row),
                            .source = fields.source(slab, row),
                            .first = in_place ? (slab + row + color) % 2 : 0};
      of_rows[slab * layout.rows + row] = kernels.plain(job, layout, fields.terms());
    });
    residual += std::accumulate(of_rows.begin(), of_rows.end(), 0.0);
  }
  if (!in_place) fields.swap();
  return residual;
}

}  // namespace weft::host
