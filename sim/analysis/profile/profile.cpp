#include "analysis/profile/profile.hpp"

#include <algorithm>
#include <functional>

namespace weft::analysis {
namespace {

/// Puts an item in a ranking, behind its equals, and keeps the ranking short.
template <class Item, class Score>
void rank(std::vector<Item>& ranking, Item item, const Score& score) {
  ranking.insert(std::ranges::upper_bound(ranking, score(item), std::greater{}, score),
                 std::move(item));
  if (ranking.size() > ranked_places) ranking.pop_back();
}

}  // namespace

void Profiler::begin(std::span<const BufferSite> buffers) {
  buffers_ = buffers;
  traffic_.assign(buffers.size(), {});
  profile_ = {.tiles = {image_.kind_of.width, image_.kind_of.height}};
  for (const SourceLine& line : lines_.all()) profile_.lines.push_back({line});
  for_each_coord(profile_.tiles,
                 [&](Coord pe) { profile_.tiles[pe].has_code = image_.kernel_at(pe) != nullptr; });
}

void Profiler::on_interval(const Interval& interval) {
  const Cycle cycles = interval.end - interval.start;
  profile_.lines[lines_.at(interval.pe, interval.pc)].cycles[interval.activity] += cycles;
  if (interval.activity == Activity::running)
    profile_.tiles[interval.pe].cycles[Activity::running] += cycles;
}

void Profiler::on_gap(const Gap& gap) { profile_.tiles[gap.pe].cycles[gap.cause] += gap.cycles; }

void Profiler::on_turn(const Turn& turn) {
  if (turn.sent.wavelets > 0) traffic_[turn.sent.buffer].wavelets += turn.sent.wavelets;
}

void Profiler::on_copy(const Copy& copy) {
  if (copy.to == no_buffer) return;
  ++traffic_[copy.to].wavelets;
  if (copy.port != Port::core) ++profile_.tiles[copy.pe].sent[number(copy.port)];
}

void Profiler::on_level(const Level& level) {
  int& peak = traffic_[level.buffer].peak;
  peak = std::max(peak, level.wavelets);
}

void Profiler::end(Cycle cycles) {
  profile_.cycles = cycles;
  std::erase_if(profile_.lines, [](const LineProfile& line) { return line.cycles.total() == 0; });
  rank_links();
  rank_queues();
}

void Profiler::rank_links() {
  for_each_coord(profile_.tiles, [&](Coord pe) {
    for (const Port port : link_ports) {
      const std::int64_t wavelets = profile_.tiles[pe].sent[number(port)];
      if (wavelets == 0) continue;
      rank(profile_.links, {pe, port, wavelets}, std::mem_fn(&LinkLoad::wavelets));
    }
  });
}

void Profiler::rank_queues() {
  const auto fullness = [](const QueueLoad& queue) {
    return std::pair(static_cast<double>(queue.peak) / queue.site.capacity, queue.wavelets);
  };
  for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
    const auto [peak, wavelets] = traffic_[buffer];
    if (peak == 0) continue;
    const BufferSite& site = buffers_[buffer];
    rank(profile_.queues, {site, image_.color_names[number(site.color)], peak, wavelets}, fullness);
  }
}

}  // namespace weft::analysis
