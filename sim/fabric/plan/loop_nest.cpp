#include "fabric/plan/loop_nest.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace weft::fabric {
namespace {

/// A function of the ranges' indices, with its extremes over them.
struct Affine {
  std::int64_t first = 0;  ///< With every index at its lowest.
  std::array<std::int64_t, max_vector_ranges> slopes{};

  bool stays_within(const LoopNest& nest, std::int64_t bound) const {
    std::int64_t least = first;
    std::int64_t most = first;
    if (first < 0 || first >= bound) return false;
    for (int range = 0; range < nest.depth; ++range) {
      if (slopes[range] <= -bound || slopes[range] >= bound) return false;
      const std::int64_t reach = slopes[range] * steps(nest, range);
      (reach < 0 ? least : most) += reach;
    }
    return least >= 0 && most < bound;
  }

  static std::int64_t steps(const LoopNest& nest, int range) {
    return nest.endless ? std::numeric_limits<std::uint32_t>::max() : nest.extent(range) - 1;
  }
};

/// Which of the instruction's ranges has this operand as its index, innermost first.
std::optional<int> range_of(const Operand& operand, const VectorLoop& loop) {
  const auto found = std::ranges::find(loop.ranges, operand, &VectorRange::index);
  if (found == loop.ranges.end()) return std::nullopt;
  return static_cast<int>(loop.ranges.end() - found - 1);
}

Affine affine_of(const Subscript& subscript, const VectorLoop& loop, const LoopNest& nest,
                 const Frame& frame) {
  Affine index{.first = subscript.constant};
  for (const Term& term : subscript.terms) {
    std::int64_t factor = term.coefficient;
    if (term.second.kind != Operand::Kind::none) factor = times(factor, frame.integer(term.second));
    const std::optional<int> range = range_of(term.first, loop);
    index.first =
        plus(index.first, times(factor, range ? nest.low[*range] : frame.integer(term.first)));
    if (range && Affine::steps(nest, *range) > 0) {
      index.slopes[*range] = plus(index.slopes[*range], factor);
    }
  }
  index.first = static_cast<std::int32_t>(index.first);
  for (std::int64_t& slope : index.slopes) slope = static_cast<std::int32_t>(slope);
  return index;
}

/// Nothing if some element is out of bounds.
std::optional<Walk> walk_of(const Operand& operand, const VectorLoop& loop, const LoopNest& nest,
                            const Frame& frame) {
  if (operand.kind == Operand::Kind::direct) {
    const std::optional<int> range = range_of(operand, loop);
    // Only the checked path keeps an index's register up to date for every element.
    return range ? std::nullopt : std::optional{Walk{.first = operand.value}};
  }
  if (operand.kind != Operand::Kind::element) return Walk{};

  const Access& access = frame.kernel().accesses[operand.value];
  Affine address{.first = frame.integer(access.base) + access.offset};
  for (const Subscript& subscript : access.subscripts) {
    const Affine index = affine_of(subscript, loop, nest, frame);
    if (!index.stays_within(nest, subscript.bound)) return std::nullopt;
    address.first += index.first * subscript.stride;
    for (int range = 0; range < nest.depth; ++range) {
      address.slopes[range] += index.slopes[range] * subscript.stride;
    }
  }
  const std::int64_t starts = std::ssize(frame.kernel().memory) - words_of(operand.type) + 1;
  if (!address.stays_within(nest, starts)) return std::nullopt;

  Walk walk{.first = static_cast<std::int32_t>(address.first)};
  std::ranges::copy(address.slopes, walk.strides.begin());
  return walk;
}

}  // namespace

LoopNest resolve(const Instruction& instruction, const Frame& frame, int banks) {
  const VectorLoop& loop = frame.kernel().vectors[instruction.vector];
  LoopNest nest{.depth = static_cast<int>(loop.ranges.size()), .group_cycles = loop.group_cycles};
  for (int range = 0; range < nest.depth; ++range) {
    const VectorRange& bounds = loop.ranges[nest.depth - 1 - range];
    nest.index_registers[range] = bounds.index.value;
    nest.low[range] = static_cast<std::int32_t>(frame.read(bounds.low));
    nest.high[range] = static_cast<std::int32_t>(frame.read(bounds.high));
    nest.endless = bounds.high.kind == Operand::Kind::none;
    nest.empty |= !nest.endless && nest.high[range] <= nest.low[range];
  }
  if (nest.empty) return nest;

  const auto operands = instruction.operands();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::optional<Walk> walk = walk_of(operands[i], loop, nest, frame);
    if (!walk) return nest;
    nest.walks[i] = *walk;
  }
  nest.safe = true;
  if (const std::optional<BankClash>& clash = loop.clash;
      clash &&
      clash->occurs(nest.walks[clash->first].first, nest.walks[clash->second].first, banks))
    nest.group_cycles = clash->group_cycles;
  return nest;
}

bool has_fixed_nest(const Instruction& instruction, const Kernel& kernel) {
  const VectorLoop& loop = kernel.vectors[instruction.vector];
  const auto is_variable = [](const Operand& operand) {
    return operand.kind == Operand::Kind::direct;
  };
  for (const VectorRange& range : loop.ranges) {
    if (is_variable(range.low) || is_variable(range.high)) return false;
  }
  for (const Operand& operand : instruction.operands()) {
    if (operand.kind != Operand::Kind::element) continue;
    const Access& access = kernel.accesses[operand.value];
    if (is_variable(access.base)) return false;
    for (const Subscript& subscript : access.subscripts) {
      for (const Term& term : subscript.terms) {
        if (is_variable(term.second) || !range_of(term.first, loop)) return false;
      }
    }
  }
  return true;
}

}  // namespace weft::fabric
