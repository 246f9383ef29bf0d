// Highway compiles this file once for each instruction set, by including it again.
#include "host/simd/kernels.hpp"

#include "host/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "host/simd/chunk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::host::HWY_NAMESPACE {
namespace {

template <class T, Stencil stencil>
double plain(const PlainRow<T>& row, const Layout& layout, Terms<T> terms) {
  constexpr Index step = stencil.colors();
  const T* u = row.from;
  T* to = row.to;
  const T* source = row.source;
  const Index slab_stride = layout.slab_stride;
  const Index row_stride = layout.row_stride;
  double residual = 0;
  // Vectors slow a red-black loop down: each load would overlap the stores just made.
#pragma omp simd reduction(+ : residual) if (simd : step == 1)
  for (Index at = row.first; at < layout.columns; at += step) {
    T sum = u[at - slab_stride] + u[at + slab_stride];
    if constexpr (stencil.solid) sum = sum + u[at - row_stride] + u[at + row_stride];
    sum = sum + u[at - 1] + u[at + 1];
    T value = weight<T, stencil> * (sum + (stencil.source_varies ? source[at] : terms.source));
    if constexpr (stencil.method == Method::sor) value = u[at] + terms.omega * (value - u[at]);
    const double change = value - u[at];
    residual += change * change;
    to[at] = value;
  }
  return residual;
}

template <class T, Stencil stencil, bool ragged>
HWY_NOINLINE HWY_FLATTEN void flow(const Cascade<T>& given, Range chunks) {
  using Cells = Chunk<T, stencil, ragged>;
  const Cascade<T> job = given;  // A vector store might alias the original, forcing reloads.
  for (Index number = chunks.begin; number < chunks.end; ++number) {
    const T* next_row = job.in + job.row_stride + number * Cells::span;
#pragma GCC unroll 16
    for (Index at = 0; at < Cells::span; at += line_bytes / Index{sizeof(T)}) {
      __builtin_prefetch(next_row + at, 0, 2);  // For reading, into the second-level cache.
    }
    Cells chunk{job, number};
    for (Index level = job.levels; level > 0; --level) chunk.advance();
    chunk.leave();
  }
}

template <class T, Stencil stencil>
void cascade(const Cascade<T>& job) {
  const Index whole = std::min(job.chunks, job.columns / Chunk<T, stencil, false>::span);
  if (whole > 0) flow<T, stencil, false>(job, {0, whole});
  if (whole < job.chunks) flow<T, stencil, true>(job, {whole, job.chunks});
}

template <class T, bool solid, Method method>
Kernels<T> choose_source(const Stencil& stencil) {
  constexpr Stencil varying{solid, method, true};
  constexpr Stencil uniform{solid, method, false};
  return stencil.source_varies ? Kernels<T>{plain<T, varying>, cascade<T, varying>}
                               : Kernels<T>{plain<T, uniform>, cascade<T, uniform>};
}

template <class T, bool solid>
Kernels<T> choose_method(const Stencil& stencil) {
  if (stencil.method == Method::jacobi) return choose_source<T, solid, Method::jacobi>(stencil);
  if (stencil.method == Method::rbgs) return choose_source<T, solid, Method::rbgs>(stencil);
  return choose_source<T, solid, Method::sor>(stencil);
}

template <class T>
Kernels<T> choose(const Stencil& stencil) {
  return stencil.solid ? choose_method<T, true>(stencil) : choose_method<T, false>(stencil);
}

Kernels<float> choose_f32(const Stencil& stencil) { return choose<float>(stencil); }
Kernels<double> choose_f64(const Stencil& stencil) { return choose<double>(stencil); }

const char* target_name() {
  return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

Index lanes_of(Precision precision) {
  return static_cast<Index>(precision == Precision::f32 ? hn::Lanes(hn::ScalableTag<float>{})
                                                        : hn::Lanes(Wide{}));
}

}  // namespace
}  // namespace weft::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::host {

HWY_EXPORT(choose_f32);
HWY_EXPORT(choose_f64);
HWY_EXPORT(lanes_of);
HWY_EXPORT(target_name);

template <>
Kernels<float> kernels_for(const Stencil& stencil) {
  return HWY_DYNAMIC_DISPATCH(choose_f32)(stencil);
}

template <>
Kernels<double> kernels_for(const Stencil& stencil) {
  return HWY_DYNAMIC_DISPATCH(choose_f64)(stencil);
}

Index vector_lanes(Precision precision) { return HWY_DYNAMIC_DISPATCH(lanes_of)(precision); }

const char* vector_instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

void finish_stores() { hwy::FlushStream(); }

}  // namespace weft::host
#endif
