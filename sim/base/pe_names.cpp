#include "base/pe_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/counting.hpp"

namespace weft {
namespace {

constexpr std::size_t most_rectangles = 3;

Rect bounds_of(const std::vector<Rect>& rects) {
  Coord low{rects.front().x, rects.front().y};
  Coord high = low;
  for (const Rect& rect : rects) {
    low = {std::min(low.x, rect.x), std::min(low.y, rect.y)};
    high = {std::max(high.x, rect.x + rect.width), std::max(high.y, rect.y + rect.height)};
  }
  return {low.x, low.y, high.x - low.x, high.y - low.y};
}

}  // namespace

std::string name_pes(std::vector<Coord> pes) {
  const std::vector<Rect> rects = to_rectangles(std::move(pes));
  std::int64_t count = 0;
  for (const Rect& rect : rects) count += rect.area();
  if (rects.size() > most_rectangles) {
    return fmt::format("{} within {}", counted(count, "PE"), to_string(bounds_of(rects)));
  }
  std::string text = count == 1 ? "PE " : count < 10 ? "PEs " : counted(count, "PE") + " at ";
  for (std::size_t i = 0; i < rects.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == rects.size() ? " and " : ", ") + to_string(rects[i]);
  }
  return text;
}

}  // namespace weft
