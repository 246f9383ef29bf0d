// One chunk on its way through a cascade: the blocked solver's innermost loop.
//
// Highway includes this once for each instruction set, which is why its guard toggles.
#if defined(WEFT_HOST_CHUNK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_HOST_CHUNK_INL
#undef WEFT_HOST_CHUNK_INL
#else
#define WEFT_HOST_CHUNK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "host/simd/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::ScalableTag<double>;

template <class T, Stencil stencil>
inline constexpr T weight = T{1} / (stencil.solid ? 6 : 4);

/// Adds the squares of a vector's lanes, in f64, to `sum`.
template <class T>
HWY_INLINE hn::Vec<Wide> add_squares(hn::Vec<hn::ScalableTag<T>> change, hn::Vec<Wide> sum) {
  if constexpr (std::is_same_v<T, double>) {
    return hn::MulAdd(change, change, sum);
  } else {
#if HWY_TARGET == HWY_SCALAR
    return add_squares<double>(hn::PromoteTo(Wide{}, change), sum);
#else
    const hn::Rebind<float, Wide> half;
    sum = add_squares<double>(hn::PromoteTo(Wide{}, hn::LowerHalf(half, change)), sum);
    return add_squares<double>(hn::PromoteTo(Wide{}, hn::UpperHalf(half, change)), sum);
#endif
  }
}

/// Unrolled, so that the vectors of a chunk stay in registers.
template <class Step>
HWY_INLINE void each_vector(Step step) {
#pragma GCC unroll 8
  for (Index i = 0; i < chunk_vectors; ++i) step(i);
}

/// `ragged` is for the chunk in which the row ends: its cells beyond the end must stay zero.
template <class T, Stencil stencil, bool ragged>
class Chunk {
 public:
  static constexpr hn::ScalableTag<T> tag{};
  static constexpr Index lanes = hn::MaxLanes(tag);
  static constexpr Index width = chunk_vectors * lanes;  ///< The cells of one color.
  static constexpr Index span = stencil.colors() * width;

  HWY_INLINE Chunk(const Cascade<T>& job, Index number)
      : job_(job),
        column_(number * span),
        older_(job.older + number * job.kept_chunk_stride),
        center_(job.center + number * job.kept_chunk_stride),
        source_(job.source + color_begin()),
        sum_(job.sums) {
    const T* in = job.in + color_begin();
    each_vector([&](Index i) { value_[i] = load(in, i); });
    if constexpr (red_black) {
      const T* old = job.from_first_level ? in - job.slab_stride : older_ - width;
      each_vector([&](Index i) { old_[i] = load(old, i); });
    }
  }

  /// Takes the chunk through the next level.
  HWY_INLINE void advance() {
    const Beside beside = load_beside();
    auto squares = hn::Load(Wide{}, sum_);
    each_vector([&](Index i) {
      const Vector behind = load(older_, i);
      const Vector old = red_black ? old_[i] : beside[i + 1];
      Vector around = behind + value_[i];
      hn::Store(value_[i], tag, older_ + i * lanes);
      if constexpr (stencil.solid) {
        around += load(center_ - job_.kept_row_stride, i);
        around += load(center_ + job_.kept_row_stride, i);
      }
      value_[i] = update(around + beside[i] + beside[i + (red_black ? 1 : 2)], old, i);
      squares = add_squares<T>(value_[i] - old, squares);
      old_[i] = behind;
    });
    hn::Store(squares, Wide{}, sum_);
    older_ += width;
    center_ += width;
    source_ -= job_.slab_stride;
    sum_ += sum_lanes;
  }

  HWY_INLINE void leave() const {
    if (job_.exit == Exit::next_level) {
      each_vector([&](Index i) { hn::Store(value_[i], tag, older_ + i * lanes); });
    } else if (job_.exit == Exit::field) {
      write([](Vector cells, T* to) { hn::Store(cells, tag, to); });
    } else if (job_.exit == Exit::field_past_cache) {
      write([](Vector cells, T* to) { hn::Stream(cells, tag, to); });
    }
  }

 private:
  using Vector = hn::Vec<decltype(tag)>;
  static constexpr bool red_black = stencil.colors() == 2;

  /// The row being updated, as vectors from left to right. Vector i of the chunk lies between
  /// items i and i + 2, or i and i + 1 where the items are of the other color.
  struct Beside {
    Vector first;
    const T* inner;
    Vector last;

    HWY_INLINE Vector operator[](Index i) const {
      return i == 0 ? first : i == chunk_vectors + (red_black ? 0 : 1) ? last : load(inner, i - 1);
    }
  };

  static HWY_INLINE Vector load(const T* cells, Index i) {
    return hn::Load(tag, cells + i * lanes);
  }

  HWY_INLINE Index color_begin() const { return column_ + (red_black ? job_.parity * width : 0); }

  HWY_INLINE Beside load_beside() const {
    if constexpr (!red_black) return {left_of_first(), center_, right_of_last()};
    if (job_.parity == 0) return {left_of_first(), center_, load(center_, chunk_vectors - 1)};
    return {load(center_, 0), center_ + lanes, right_of_last()};
  }

  /// The last vector moved up a lane, with a cell of the chunk before.
  HWY_INLINE Vector left_of_first() const {
    const Vector cell = hn::Set(tag, center_[width - 1 - job_.kept_chunk_stride]);
    return hn::IfThenElse(hn::FirstN(tag, 1), cell, hn::LoadU(tag, center_ + width - lanes - 1));
  }

  /// The first vector moved down a lane, with a cell of the chunk after.
  HWY_INLINE Vector right_of_last() const {
    const Vector cell = hn::Set(tag, center_[job_.kept_chunk_stride]);
    return hn::IfThenElse(hn::FirstN(tag, lanes - 1), hn::LoadU(tag, center_ + 1), cell);
  }

  HWY_INLINE Vector relax(Vector around, Index i) const {
    const Vector scale = hn::Set(tag, weight<T, stencil>);
    if constexpr (stencil.source_varies) return scale * (around + load(source_, i));
    const Vector source = hn::Set(tag, job_.terms.source);
    if constexpr (stencil.solid || HWY_NATIVE_FMA == 0) return scale * (around + source);
    return hn::MulAdd(around, scale, scale * source);  // No bit differs: see is_uniform().
  }

  HWY_INLINE Vector update(Vector around, Vector old, Index i) const {
    Vector value = relax(around, i);
    if constexpr (stencil.method == Method::sor) {
      value = old + hn::Set(tag, job_.terms.omega) * (value - old);
    }
    if constexpr (!ragged) return value;
    const Index first_column = column_ + i * stencil.colors() + job_.parity;
    const Index inside = divide_up(job_.columns - first_column, span / lanes);
    return hn::IfThenElseZero(hn::FirstN(tag, std::max<Index>(inside, 0)), value);
  }

  template <class Put>
  HWY_INLINE void write(Put put) const {
    each_vector([&](Index i) { put(value_[i], job_.out + color_begin() + i * lanes); });
    if constexpr (red_black) {  // The slab's other color was finished a level earlier.
      T* other = job_.out + column_ + (1 - job_.parity) * width;
      each_vector([&](Index i) { put(load(center_ - width, i), other + i * lanes); });
    }
  }

  const Cascade<T>& job_;
  Index column_;
  // These four are those of the next level.
  T* older_;
  const T* center_;
  const T* source_;
  double* sum_;
  std::array<Vector, chunk_vectors> value_;
  std::array<Vector, chunk_vectors> old_;  ///< Red-black only: what the next level will change.
};

}  // namespace weft::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
