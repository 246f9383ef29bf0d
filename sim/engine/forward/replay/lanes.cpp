// Highway compiles this file once for AVX2 and once for any processor, and chooses at run time.
#include "engine/forward/replay/lanes.hpp"

#include <utility>

#include "engine/forward/recipes/graph.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/forward/replay/lanes.cpp"
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SCALAR | HWY_EMU128))
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::engine::forward::HWY_NAMESPACE {

/// The host does these a lane at a time.
constexpr bool is_dear(Op op, Type type) {
  if (op == Op::widen || counts_bits(op) || (type == Type::f16 && op != Op::move)) return true;
  return is_float_function(op) || op == Op::divide || op == Op::remainder || op == Op::to_integer;
}

/// With the operation and the type as constants, the compiler makes vector code of the core's rule.
template <Op op, Type type>
HWY_FLATTEN void in_lanes(std::span<const Step> steps, const Spaces& spaces) {
  for (const Step& step : steps) {
    const Lanes& a = spaces.operand(step, 1);
    const Lanes& b = source_count(op) > 1 ? spaces.operand(step, 2) : a;
    const Lanes& c = source_count(op) > 2 ? spaces.operand(step, 3) : a;
    Lanes& result = spaces.operand(step, 0);
    if (is_dear(op, type)) {
      for (int lane = 0; lane < spaces.lanes; ++lane)
        result[lane] = compute_anyway(op, type, a[lane], b[lane], c[lane]);
      continue;
    }
#pragma omp simd simdlen(lane_count)
    for (int lane = 0; lane < lane_count; ++lane)
      result[lane] = compute_anyway(op, type, a[lane], b[lane], c[lane]);
  }
}

template <std::size_t... kinds>
constexpr auto steppings(std::index_sequence<kinds...> /*kinds*/) {
  return std::array<Stepping, sizeof...(kinds)>{
      &in_lanes<Op{kinds / type_count}, Type{kinds % type_count}>...};
}

Stepping choose(Op op, Type type) {
  constexpr auto ops = static_cast<std::size_t>(Op::subtract_product) + 1;
  static constexpr auto table = steppings(std::make_index_sequence<ops * type_count>());
  return table[static_cast<int>(op) * type_count + static_cast<int>(type)];
}

}  // namespace weft::engine::forward::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::engine::forward {

HWY_EXPORT(choose);

Stepping stepping_for(Op op, Type type) { return HWY_DYNAMIC_DISPATCH(choose)(op, type); }

void gather(std::span<const Step> steps, const Spaces& spaces) {
  const Bits* all = spaces.all_kept;
  const int lanes = (spaces.lanes + 3) & ~3;  // An unused wire leads to place 0.
  for (const Step& step : steps) {
    const Lanes& wires = spaces.operand(step, 1);
    Lanes& result = spaces.operand(step, 0);
#pragma GCC unroll 4
    for (int lane = 0; lane < lanes; ++lane) result[lane] = all[wires[lane]];
  }
}

}  // namespace weft::engine::forward
#endif
