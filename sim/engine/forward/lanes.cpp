#include "engine/forward/lanes.hpp"

#include <utility>

#include "engine/forward/graph.hpp"

namespace weft::engine::forward {
namespace {

/// With the operation and the type as constants, the compiler makes vector code of the core's rule.
template <Op op, Type type>
[[gnu::flatten]] void in_lanes(std::span<const Step> steps, const Spaces& spaces) {
  for (const auto& [to, from] : steps) {
    const Lanes& a = spaces[from[0]];
    const Lanes& b = source_count(op) > 1 ? spaces[from[1]] : a;
    const Lanes& c = source_count(op) > 2 ? spaces[from[2]] : a;
    Lanes& result = spaces[to];
#pragma omp simd
    for (int lane = 0; lane < lane_count; ++lane)
      result[lane] = compute_anyway(op, type, a[lane], b[lane], c[lane]);
  }
}

template <std::size_t... kinds>
constexpr auto steppings(std::index_sequence<kinds...> /*kinds*/) {
  return std::array{&in_lanes<Op{kinds / type_count}, Type{kinds % type_count}>...};
}

}  // namespace

Stepping stepping_for(Op op, Type type) {
  constexpr auto ops = static_cast<std::size_t>(Op::subtract_product) + 1;
  static constexpr auto table = steppings(std::make_index_sequence<ops * type_count>());
  return table[static_cast<int>(op) * type_count + static_cast<int>(type)];
}

void gather(std::span<const Step> steps, const Spaces& spaces) {
  const Bits* all = spaces.all_kept;
  for (const auto& [to, from] : steps) {
    const Lanes& wires = spaces[from[0]];
    Lanes& result = spaces[to];
#pragma GCC unroll 16
    for (int lane = 0; lane < lane_count; ++lane) result[lane] = all[wires[lane]];
  }
}

}  // namespace weft::engine::forward
