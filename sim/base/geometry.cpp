#include "base/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace weft {
namespace {

/// The unbroken runs of PEs within each row, from the bottom.
std::vector<Rect> row_runs(std::vector<Coord> pes) {
  if (!std::is_sorted(pes.begin(), pes.end())) std::sort(pes.begin(), pes.end());
  pes.erase(std::unique(pes.begin(), pes.end()), pes.end());
  std::vector<Rect> runs;
  for (const Coord pe : pes) {
    if (!runs.empty() && runs.back().contains(neighbor(pe, Port::left))) {
      ++runs.back().width;
    } else {
      runs.push_back({pe.x, pe.y, 1, 1});
    }
  }
  return runs;
}

std::string range_text(int first, int count) {
  return count == 1 ? std::to_string(first) : fmt::format("{}..{}", first, first + count - 1);
}

}  // namespace

std::vector<Rect> to_rectangles(std::vector<Coord> pes) {
  std::vector<Rect> rectangles;
  std::map<std::pair<int, int>, std::size_t> topmost;  // By x and width.
  for (const Rect& run : row_runs(std::move(pes))) {
    const auto [entry, is_new] = topmost.try_emplace({run.x, run.width});
    if (!is_new && rectangles[entry->second].contains({run.x, run.y - 1})) {
      ++rectangles[entry->second].height;
    } else {
      entry->second = rectangles.size();
      rectangles.push_back(run);
    }
  }
  return rectangles;
}

std::string to_string(Coord at) { return fmt::format("({}, {})", at.x, at.y); }

std::string to_string(const Rect& rect) {
  return fmt::format("({}, {})", range_text(rect.x, rect.width), range_text(rect.y, rect.height));
}

}  // namespace weft
