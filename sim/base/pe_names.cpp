#include "base/pe_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/counting.hpp"

namespace weft {
namespace {

constexpr std::size_t most_rectangles = 3;

Rect bounds_of(const std::vector<Coord>& pes) {
  const auto [left, right] = std::ranges::minmax(pes, {}, &Coord::x);
  const auto [bottom, top] = std::ranges::minmax(pes, {}, &Coord::y);
  return {left.x, bottom.y, right.x - left.x + 1, top.y - bottom.y + 1};
}

}  // namespace

std::string name_pes(const std::vector<Coord>& pes) {
  const std::vector<Rect> rects = to_rectangles(pes);
  std::int64_t count = 0;
  for (const Rect& rect : rects) count += rect.area();
  if (rects.size() > most_rectangles) {
    return fmt::format("{} within {}", counted(count, "PE"), to_string(bounds_of(pes)));
  }
  std::string text = count == 1 ? "PE " : count < 10 ? "PEs " : counted(count, "PE") + " at ";
  for (std::size_t i = 0; i < rects.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == rects.size() ? " and " : ", ") + to_string(rects[i]);
  }
  return text;
}

}  // namespace weft
