#include "analysis/profile/profile.hpp"

#include <algorithm>
#include <functional>

#include "analysis/wording.hpp"

namespace weft::analysis {
namespace {

/// Puts an item in a ranking, behind its equals, and keeps the ranking short.
template <class Item, class Score>
void rank(std::vector<Item>& ranking, Item item, const Score& score) {
  ranking.insert(std::ranges::upper_bound(ranking, score(item), std::greater{}, score),
                 std::move(item));
  if (ranking.size() > ranked_places) ranking.pop_back();
}

std::string list_colors(const Image& image, ColorSet colors) {
  std::string text;
  for (int number = 0; number < max_colors; ++number) {
    const auto color = static_cast<Color>(number);
    if (has_color(colors, color)) text += (text.empty() ? "" : ", ") + color_label(image, color);
  }
  return text;
}

}  // namespace

void Profiler::begin(std::span<const BufferSite> buffers) {
  buffers_ = buffers;
  traffic_.assign(buffers.size(), {});
  cables_.clear();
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
  const auto& [buffer, wavelets, needed] = turn.sent;
  if (wavelets == 0) return;
  traffic_[buffer].wavelets += wavelets;
  traffic_[buffer].colors = color_bit(buffers_[buffer].color);
}

void Profiler::on_copy(const Copy& copy) {
  if (copy.cable >= 0) {
    const LinkLoad unused{copy.pe, copy.port, 0, neighbor(copy.pe, copy.port)};
    ++cables_.try_emplace(copy.cable, unused).first->second.wavelets;
  }
  if (copy.to == no_buffer) return;
  ++traffic_[copy.to].wavelets;
  traffic_[copy.to].colors |= color_bit(copy.color);
  if (copy.port != Port::core) ++profile_.tiles[copy.pe].sent[number(copy.port)];
}

void Profiler::on_feed(const Feed& feed) {
  if (feed.cable >= 0) cables_[feed.cable].to = buffers_[feed.buffer].pe;
}

void Profiler::on_level(const Level& level) {
  int& peak = traffic_[level.buffer].peak;
  peak = std::max(peak, level.wavelets);
}

void Profiler::end(Cycle cycles) {
  profile_.cycles = cycles;
  profile_.by_compass = image_.by_compass;
  profile_.link_width = image_.machine.fabric.link_width;
  std::erase_if(profile_.lines, [](const LineProfile& line) { return line.cycles.total() == 0; });
  rank_links();
  rank_queues();
}

void Profiler::rank_links() {
  const auto load = std::mem_fn(&LinkLoad::wavelets);
  for_each_coord(profile_.tiles, [&](Coord pe) {
    for (const Port port : link_ports) {
      const std::int64_t wavelets = profile_.tiles[pe].sent[number(port)];
      if (wavelets == 0) continue;
      rank(profile_.links, {pe, port, wavelets, image_.beyond(pe, port)}, load);
    }
  });
  // Until here `sent` has left the cables out, so that they are not ranked as links to a neighbor.
  for (const auto& [index, cable] : cables_) {
    rank(profile_.links, cable, load);
    profile_.tiles[cable.pe].sent[number(cable.port)] += cable.wavelets;
  }
}

void Profiler::rank_queues() {
  const auto fullness = [](const QueueLoad& queue) {
    return std::pair(static_cast<double>(queue.peak) / queue.site.capacity, queue.wavelets);
  };
  for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
    const auto [peak, wavelets, colors] = traffic_[buffer];
    if (peak == 0) continue;
    const BufferSite& site = buffers_[buffer];
    const std::string socket =
        site.socket >= 0 ? image_.kernel_at(site.pe)->sockets[site.socket].name : "";
    rank(profile_.queues, {site, list_colors(image_, colors), peak, wavelets, socket}, fullness);
  }
}

}  // namespace weft::analysis
