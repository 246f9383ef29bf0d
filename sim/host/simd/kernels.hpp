// The innermost loops, in the widest vectors that this processor has.
#pragma once

#include "host/field/layout.hpp"

namespace weft::host {

/// The numbers of the update, in the field's precision.
template <class T>
struct Terms {
  T source{};  ///< Where it does not vary.
  T omega{};
};

/// One row of the textbook loop.
template <class T>
struct PlainRow {
  const T* from;
  T* to;  ///< The same as `from` for a red-black method.
  const T* source;
  Index first;  ///< The first column of the color in hand; 0 for Jacobi.
};

/// Doubles in one level's running sum of squared changes: enough for the widest vector.
inline constexpr Index sum_lanes = line_bytes / sizeof(double);

/// Where the cells go that leave a cascade.
enum class Exit : std::uint8_t {
  nowhere,
  next_level,  ///< It has no work yet, and only keeps them.
  field,
  field_past_cache,
};

/// Some chunks of one row, each taken through several levels while it stays in registers.
///
/// A level is a Jacobi sweep, or one color of a red-black sweep. Each level lags the one before by
/// a slab, so its result is the one neighbour that the next level still lacks. A level finds the
/// others in the two slabs that it keeps, and replaces the older with the one that came in.
///
/// Because of that lag, every level of a red-black cascade updates the same columns. It carries
/// and keeps only those, so no lane of a vector is idle.
template <class T>
struct Cascade {
  Index chunks;
  Index columns;  ///< From the first chunk to the end of the field's row.
  Index parity;   ///< Of the columns that change; 0 for Jacobi.
  Index levels;
  bool from_first_level;  ///< False once the first levels have run off the field's end.
  Exit exit;
  Terms<T> terms;
  double* sums;  ///< `sum_lanes` for each level.

  // In the fields, whose cells are in Order::transposed.
  const T* in;
  const T* source;  ///< For the first level.
  T* out;
  Index row_stride;
  Index slab_stride;

  // In the kept slabs, where a chunk's levels follow one another.
  T* older;
  const T* center;  ///< The slab being updated.
  Index kept_chunk_stride;
  Index kept_row_stride;
};

template <class T>
struct Kernels {
  /// Returns the row's sum of squared changes.
  double (*plain)(const PlainRow<T>&, const Layout&, Terms<T>);
  void (*cascade)(const Cascade<T>&);
};

template <class T>
Kernels<T> kernels_for(const Stencil& stencil);

Index vector_lanes(Precision precision);

/// Orders this thread's stores that bypassed the cache before whatever it does next.
void finish_stores();

}  // namespace weft::host
