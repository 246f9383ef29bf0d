// The arrays of a problem being solved.
#pragma once

#include <utility>

#include "host/field/buffer.hpp"
#include "host/simd/kernels.hpp"
#include "host/threads.hpp"

namespace weft::host {

/// Calls `visit` with the slab and row of each row of a field. Each thread takes an equal run.
template <class Visit>
void for_each_row(const Layout& layout, int threads, Visit visit) {
  on_each_thread(threads, [&](int thread) {
    const Range lines = Cut{layout.slabs * layout.rows, threads}.part(thread);
    for (Index line = lines.begin; line < lines.end; ++line) {
      visit(line / layout.rows, line % layout.rows);
    }
  });
}

template <class T>
class Fields {
 public:
  /// Each thread fills an equal run of slabs, which places their pages beside it. The order is the
  /// one that the problem's loop needs.
  Fields(const Problem& problem, int threads);

  const Layout& layout() const { return layout_; }
  Terms<T> terms() const { return terms_; }

  /// The start of a row. `next` exists unless the problem is a plain red-black one, and `source`
  /// is meaningful only if it varies.
  T* current(Index slab, Index row) const { return current_ + layout_.offset(slab, row); }
  T* next(Index slab, Index row) const { return next_ + layout_.offset(slab, row); }
  const T* source(Index slab, Index row) const { return source_ + layout_.offset(slab, row); }

  void swap() { std::swap(current_, next_); }

  /// Moves the cells of every array into this order.
  void arrange(Order order);

  /// The current field in the order of Values.
  std::vector<T> values() const;
  void copy_to(T* cells, int threads) const;
  void copy_from(const T* cells, int threads);

 private:
  void fill(T* field, const Values& values, int threads) const;
  /// Calls `visit` with each cell of an array, and its number in the order of Values.
  template <class Visit>
  void for_each_cell(T* field, int threads, Visit visit) const;

  Layout layout_;
  Terms<T> terms_;
  std::vector<Index> places_;
  Index arrays_;
  Buffer memory_;
  T* current_ = memory_.as<T>();
  T* next_ = current_;
  T* source_ = current_;
};

}  // namespace weft::host
