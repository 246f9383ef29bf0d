#include "analysis/critical_path/chains.hpp"

#include <algorithm>

namespace weft::analysis {
namespace {

constexpr std::size_t index_of(Chain chain) { return static_cast<std::size_t>(chain); }

bool goes_on(const Segment& first, const Segment& second) {
  return first.kind == second.kind && first.line == second.line && first.port == second.port &&
         first.color == second.color && (first.pe == second.pe || first.kind != StepKind::code);
}

}  // namespace

Chains::Chains() : segments_{{.end = -2}, {.end = 0}} {}

Chain Chains::extend(Chain chain, Segment segment) {
  if (segment.cycles == 0) return chain;
  segment.before = chain;
  if (const Segment& earlier = last(chain); chain > Chain::origin && goes_on(earlier, segment)) {
    segment.pe = earlier.pe;
    segment.cycles += earlier.cycles;
    segment.actions |= earlier.actions;
    segment.before = earlier.before;
  }
  segments_.push_back(segment);
  return static_cast<Chain>(segments_.size() - 1);
}

std::vector<Segment> Chains::segments(Chain chain) const {
  std::vector<Segment> segments;
  for (; chain > Chain::origin; chain = last(chain).before) segments.push_back(last(chain));
  std::ranges::reverse(segments);
  return segments;
}

void Chains::collect(const std::function<void(const Visit&)>& for_each_kept) {
  std::vector<bool> kept(segments_.size());
  kept[index_of(Chain::none)] = kept[index_of(Chain::origin)] = true;
  for_each_kept([&](Chain& chain) { kept[index_of(chain)] = true; });
  for (std::size_t segment = segments_.size(); segment-- > 0;) {
    if (kept[segment]) kept[index_of(segments_[segment].before)] = true;
  }

  std::vector<Chain> renumbered(segments_.size());
  std::size_t count = 0;
  for (std::size_t segment = 0; segment < segments_.size(); ++segment) {
    if (!kept[segment]) continue;
    renumbered[segment] = static_cast<Chain>(count);
    Segment& moved = segments_[count++] = segments_[segment];
    moved.before = renumbered[index_of(moved.before)];
  }
  segments_.resize(count);
  for_each_kept([&](Chain& chain) { chain = renumbered[index_of(chain)]; });
}

}  // namespace weft::analysis
