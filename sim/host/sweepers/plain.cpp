#include "host/sweepers/plain.hpp"

#include <numeric>

namespace weft::host {

template <class T>
PlainSweeper<T>::PlainSweeper(Fields<T>& fields, int threads)
    : fields_(fields),
      threads_(threads),
      kernels_(kernels_for<T>(fields.stencil())),
      row_residuals_(fields.layout().slabs * fields.layout().rows) {}

template <class T>
double PlainSweeper<T>::sweep() {
  const double first = pass(0);
  if (fields_.stencil().method != Method::jacobi) return first + pass(1);
  fields_.swap();
  return first;
}

template <class T>
double PlainSweeper<T>::pass(Index color) {
  const Layout& layout = fields_.layout();
  const bool in_place = fields_.stencil().method != Method::jacobi;
  for_each_row(layout, threads_, [&](Index slab, Index row) {
    const PlainRow<T> job{.from = fields_.current(slab, row),
                          .to = in_place ? fields_.current(slab, row) : fields_.next(slab, row),
                          .source = fields_.source(slab, row),
                          .first = in_place ? (slab + row + color) % 2 : 0};
    row_residuals_[slab * layout.rows + row] = kernels_.plain(job, layout, fields_.terms());
  });
  return std::accumulate(row_residuals_.begin(), row_residuals_.end(), 0.0);
}

template class PlainSweeper<float>;
template class PlainSweeper<double>;

}  // namespace weft::host
