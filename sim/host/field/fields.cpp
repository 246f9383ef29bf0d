#include "host/field/fields.hpp"

#include <algorithm>

#include "host/field/values.hpp"

namespace weft::host {
namespace {

Index spaced_bytes(const Layout& layout) {
  return round_up(layout.bytes(), page_bytes) + third_of_a_page;
}

}  // namespace

template <class T>
Fields<T>::Fields(const Problem& problem, int threads)
    : layout_(problem),
      terms_{.omega = static_cast<T>(problem.omega.value_or(optimal_omega(problem.size)))},
      places_(layout_.places(uses_plain_loop(problem) ? Order::natural : Order::transposed)),
      arrays_(field_count(problem)),
      memory_(arrays_ * spaced_bytes(layout_)) {
  const Index spacing = spaced_bytes(layout_) / layout_.cell_size;
  fill(current_, problem.start, threads);
  if (has_next_field(problem)) {
    next_ += spacing;
    fill(next_, 0.0, threads);
  }
  if (layout_.stencil.source_varies) {
    source_ = next_ + spacing;
    fill(source_, problem.source, threads);
  } else {
    terms_.source = static_cast<T>(std::get<double>(problem.source));
  }
}

template <class T>
template <class Visit>
void Fields<T>::for_each_cell(T* field, int threads, Visit visit) const {
  for_each_row(layout_, threads, [&](Index slab, Index row) {
    T* chunk = field + layout_.offset(slab, row);
    const Index first = (slab * layout_.rows + row) * layout_.columns;
    const Index end = first + layout_.columns;
    for (Index cell = first; cell < end; cell += layout_.chunk_cells) {
      const Index count = std::min(layout_.chunk_cells, end - cell);
      for (Index at = 0; at < count; ++at) visit(chunk[places_[at]], cell + at);
      chunk += layout_.chunk_cells;
    }
  });
}

template <class T>
void Fields<T>::fill(T* field, const Values& values, int threads) const {
  const auto fill_with = [&](const auto& kind) {
    for_each_cell(field, threads,
                  [&](T& cell, Index number) { cell = static_cast<T>(value_at(kind, number)); });
  };
  std::visit(fill_with, values);
}

template <class T>
void Fields<T>::arrange(Order order) {
  const std::vector<Index> from = std::exchange(places_, layout_.places(order));
  std::vector<T> before(layout_.chunk_cells);
  const auto arrange_row = [&](T* chunk) {
    for (Index count = 0; count < layout_.chunks; ++count, chunk += layout_.chunk_cells) {
      std::copy_n(chunk, before.size(), before.begin());
      for (std::size_t at = 0; at < before.size(); ++at) chunk[places_[at]] = before[from[at]];
    }
  };
  for (Index array = 0; array < arrays_; ++array) {
    T* field = memory_.as<T>() + array * spaced_bytes(layout_) / layout_.cell_size;
    for_each_row(layout_, 1,
                 [&](Index slab, Index row) { arrange_row(field + layout_.offset(slab, row)); });
  }
}

template <class T>
std::vector<T> Fields<T>::values() const {
  std::vector<T> cells(layout_.slabs * layout_.rows * layout_.columns);
  copy_to(cells.data(), 1);
  return cells;
}

template <class T>
void Fields<T>::copy_to(T* cells, int threads) const {
  for_each_cell(current_, threads, [cells](T cell, Index number) { cells[number] = cell; });
}

template <class T>
void Fields<T>::copy_from(const T* cells, int threads) {
  for_each_cell(current_, threads, [cells](T& cell, Index number) { cell = cells[number]; });
}

template class Fields<float>;
template class Fields<double>;

}  // namespace weft::host
