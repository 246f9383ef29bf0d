#include "analysis/critical_path/chains.hpp"

#include <algorithm>

namespace weft::analysis {
namespace {

constexpr std::size_t index_of(Chain chain) { return static_cast<std::size_t>(chain); }

bool goes_on(const Link& first, const Link& second) {
  return first.kind == second.kind && first.line == second.line && first.port == second.port &&
         first.color == second.color && (first.pe == second.pe || first.kind != StepKind::code);
}

}  // namespace

Chains::Chains() : links_{{.end = -2}, {.end = 0}} {}

Chain Chains::extend(Chain chain, Link link) {
  if (link.cycles == 0) return chain;
  link.before = chain;
  if (const Link& earlier = last(chain); chain > Chain::origin && goes_on(earlier, link)) {
    link.pe = earlier.pe;
    link.cycles += earlier.cycles;
    link.deeds |= earlier.deeds;
    link.before = earlier.before;
  }
  links_.push_back(link);
  return static_cast<Chain>(links_.size() - 1);
}

std::vector<Link> Chains::links(Chain chain) const {
  std::vector<Link> links;
  for (; chain > Chain::origin; chain = last(chain).before) links.push_back(last(chain));
  std::ranges::reverse(links);
  return links;
}

void Chains::sweep(const std::function<void(const Visit&)>& for_each_kept) {
  std::vector<bool> kept(links_.size());
  kept[index_of(Chain::none)] = kept[index_of(Chain::origin)] = true;
  for_each_kept([&](Chain& chain) { kept[index_of(chain)] = true; });
  for (std::size_t link = links_.size(); link-- > 0;) {
    if (kept[link]) kept[index_of(links_[link].before)] = true;
  }

  std::vector<Chain> renumbered(links_.size());
  std::size_t count = 0;
  for (std::size_t link = 0; link < links_.size(); ++link) {
    if (!kept[link]) continue;
    renumbered[link] = static_cast<Chain>(count);
    Link& moved = links_[count++] = links_[link];
    moved.before = renumbered[index_of(moved.before)];
  }
  links_.resize(count);
  for_each_kept([&](Chain& chain) { chain = renumbered[index_of(chain)]; });
}

}  // namespace weft::analysis
