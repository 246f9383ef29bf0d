#include "languages/link/linker.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <unordered_map>
#include <utility>

#include "languages/link/transports.hpp"

namespace weft::linking {
namespace {

/// What visiting a node costs, counted in PEs.
constexpr std::int64_t steps_per_node = 4;

/// One copy of a node on the fabric.
struct Instance {
  NodeId node = 0;
  Coord corner;
  Flips flips;

  friend bool operator==(const Instance&, const Instance&) = default;
};

/// Calls `visit` with each node that `outer` is directly made of, the last first.
template <class Visit>
void for_each_part(const Regions& regions, const Instance& outer, Visit visit) {
  const RegionNode& node = regions[outer.node];
  const auto visit_at = [&](NodeId part, Coord at) {
    if (outer.flips.horizontal) at.x = node.width - at.x - regions[part].width;
    if (outer.flips.vertical) at.y = node.height - at.y - regions[part].height;
    visit(Instance{part, {outer.corner.x + at.x, outer.corner.y + at.y}, outer.flips});
  };
  if (const auto* overlay = std::get_if<RegionNode::Overlay>(&node.form)) {
    for (const Region& part : overlay->parts | std::views::reverse)
      visit_at(part.node, part.corner);
  } else if (const auto* copies = std::get_if<RegionNode::Copies>(&node.form)) {
    const auto& [first, count, step] = *copies;
    for (int copy = count - 1; copy >= 0; --copy)
      visit_at(first.node, {first.corner.x + copy * step.x, first.corner.y + copy * step.y});
  } else if (const auto* mirrored = std::get_if<RegionNode::Mirrored>(&node.form)) {
    const Flips flips{outer.flips.horizontal != mirrored->flips.horizontal,
                      outer.flips.vertical != mirrored->flips.vertical};
    visit(Instance{mirrored->base, outer.corner, flips});
  } else if (const auto* marked = std::get_if<RegionNode::Marked>(&node.form)) {
    visit(Instance{marked->base, outer.corner, outer.flips});
  }
}

template <class Visit>
void for_each_pe(const std::vector<Rect>& rects, Visit visit) {
  for (const Rect& rect : rects) {
    for (int y = rect.y; y < rect.y + rect.height; ++y) {
      for (int x = rect.x; x < rect.x + rect.width; ++x) visit(Coord{x, y});
    }
  }
}

/// Marks that follow one another on one node, and are applied in one pass over its PEs.
struct MarkChain {
  NodeId base = 0;
  std::vector<Mark> marks;  ///< The earliest first.
  bool has_bar = false;
};

/// The outermost PEs that a region has in one row or column.
struct Ends {
  int first = max_coordinate;
  int last = 0;

  void add(int start, int count) {
    first = std::min(first, start);
    last = std::max(last, start + count - 1);
  }
};

/// All that decides what a chain makes of a tile.
struct Change {
  NodeId chain = 0;
  std::uint32_t kind = 0;
  Flips flips;
  PortSet edges;

  std::uint64_t hash() const {
    return hash_of(chain, kind, flips.horizontal, flips.vertical, edges.bits);
  }
  friend bool operator==(const Change&, const Change&) = default;
};

/// Walks the region's graph and applies each chain of marks to the PEs beneath it, the innermost
/// first. A tile holds only the number of its kind, and what a chain makes of a kind is worked out
/// once and remembered. So most PEs cost one comparison with the PE before.
///
/// Nodes may nest to any depth, so every walk keeps a stack of its own. A walk skips a node that
/// it has just met at the same place: `union(r paint(r …))`, repeated, would double the work each
/// time.
class Placer {
 public:
  Placer(const Layout& layout, KindTable& kinds, Grid<std::uint32_t>& kind_of)
      : layout_(layout),
        regions_(layout.regions),
        kinds_(kinds),
        kind_of_(kind_of),
        visits_(layout.whole.node + 1),
        rows_(kind_of.height),
        columns_(kind_of.width) {}

  Landmarks run() && {
    tasks_.push_back({{layout_.whole.node, layout_.whole.corner}});
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      if (task.chain != nullptr) {
        apply_chain(*task.chain, task.instance);
      } else {
        expand(task.instance);
      }
    }
    for (auto& [name, rects] : named_)
      found_.regions.push_back({*layout_.names[name], std::move(rects)});
    return std::move(found_);
  }

 private:
  struct Task {
    Instance instance;
    const MarkChain* chain = nullptr;  ///< Set once the marks beneath it have been scheduled.
  };
  /// Where a node was last met.
  struct Visit {
    Instance expanded;
    std::pair<std::uint32_t, Instance> covered;  ///< With the number of that cover.
  };

  void spend(std::int64_t steps) { steps_.spend(steps, layout_.span); }

  void expand(const Instance& instance) {
    spend(steps_per_node);
    const RegionNode& node = regions_[instance.node];
    if (!node.has_marks || std::exchange(visits_[instance.node].expanded, instance) == instance)
      return;
    if (!std::holds_alternative<RegionNode::Marked>(node.form)) {
      for_each_part(regions_, instance, [&](const Instance& part) { tasks_.push_back({part}); });
      return;
    }
    const MarkChain& chain = chain_of(instance.node);
    tasks_.push_back({instance, &chain});
    if (regions_[chain.base].has_marks)
      tasks_.push_back({{chain.base, instance.corner, instance.flips}});
  }

  const MarkChain& chain_of(NodeId node) {
    const auto [entry, is_new] = chains_.try_emplace(node);
    MarkChain& chain = entry->second;
    if (!is_new) return chain;
    chain.base = node;
    while (const auto* marked = std::get_if<RegionNode::Marked>(&regions_[chain.base].form)) {
      const Mark mark = marked->mark;
      spend(steps_per_node);
      chain.base = marked->base;
      chain.marks.push_back(mark);
      if (mark.kind == Mark::Kind::route &&
          !layout_.routes[mark.index].route->barred_links().empty())
        chain.has_bar = true;
    }
    std::ranges::reverse(chain.marks);
    return chain;
  }

  void apply_chain(const MarkChain& chain, const Instance& instance) {
    find_cover({chain.base, instance.corner, instance.flips});
    spend(std::ssize(chain.marks));
    for (const Mark mark : chain.marks) {
      if (mark.kind == Mark::Kind::terminal) add_terminal(mark, instance.flips);
      if (mark.kind != Mark::Kind::name) continue;
      spend(steps_per_node * std::ssize(cover_));
      for (const Rect& rect : cover_) append_merged(named_[mark.index], rect);
    }
    if (chain.has_bar) measure_cover();
    Change last;
    std::uint32_t result = 0;
    for_each_pe(cover_, [&](Coord pe) {
      const Change change{instance.node, kind_of_[pe], instance.flips,
                          chain.has_bar ? edges_of(pe) : PortSet{}};
      if (change != last) result = outcome(last = change, chain, pe);
      kind_of_[pe] = result;
    });
  }

  void add_terminal(Mark mark, Flips flips) {
    constexpr std::int64_t steps_per_end = 64;
    std::vector<Coord> pes;
    for (const Rect& rect : cover_) spend(steps_per_end * rect.area());
    for_each_pe(cover_, [&](Coord pe) { pes.push_back(pe); });
    std::ranges::sort(pes, {}, [&](Coord pe) {
      return Coord{flips.horizontal ? -pe.x : pe.x, flips.vertical ? -pe.y : pe.y};
    });
    pes.erase(std::unique(pes.begin(), pes.end()), pes.end());
    found_.terminals.push_back({&layout_.terminals[mark.index], std::move(pes)});
  }

  std::uint32_t outcome(const Change& change, const MarkChain& chain, Coord pe) {
    spend(steps_per_node);
    const auto [entry, is_new] = outcomes_.try_emplace(change);
    if (is_new) {
      constexpr std::int64_t steps_per_mark = 32;
      spend(steps_per_mark * std::ssize(chain.marks));
      entry->second = kinds_.after(change.kind, chain.marks, {pe, change.flips, change.edges});
    }
    return entry->second;
  }

  /// Sets `cover_` to rectangles that hold just the PEs of `whole`. They may overlap.
  void find_cover(const Instance& whole) {
    cover_.clear();
    ++covers_;
    uncovered_.push_back(whole);
    while (!uncovered_.empty()) {
      const Instance instance = uncovered_.back();
      uncovered_.pop_back();
      spend(steps_per_node);
      const std::pair visit{covers_, instance};
      if (std::exchange(visits_[instance.node].covered, visit) == visit) continue;
      if (regions_[instance.node].solid) {
        append_merged(cover_, regions_.bounds({instance.node, instance.corner}));
      } else {
        for_each_part(regions_, instance,
                      [&](const Instance& part) { uncovered_.push_back(part); });
      }
    }
    for (const Rect& rect : cover_) spend(rect.area());
  }

  void measure_cover() {
    for (const Rect& rect : cover_) {
      std::ranges::fill(std::span{rows_}.subspan(rect.y, rect.height), Ends{});
      std::ranges::fill(std::span{columns_}.subspan(rect.x, rect.width), Ends{});
    }
    for (const Rect& rect : cover_) {
      for (Ends& row : std::span{rows_}.subspan(rect.y, rect.height)) row.add(rect.x, rect.width);
      for (Ends& column : std::span{columns_}.subspan(rect.x, rect.width))
        column.add(rect.y, rect.height);
    }
  }

  PortSet edges_of(Coord pe) const {
    PortSet edges;
    if (pe.x == rows_[pe.y].first) edges.add(Port::left);
    if (pe.x == rows_[pe.y].last) edges.add(Port::right);
    if (pe.y == columns_[pe.x].first) edges.add(Port::down);
    if (pe.y == columns_[pe.x].last) edges.add(Port::up);
    return edges;
  }

  const Layout& layout_;
  const Regions& regions_;
  KindTable& kinds_;
  Grid<std::uint32_t>& kind_of_;
  WorkMeter steps_{max_placement_steps, "steps to place"};

  std::vector<Task> tasks_;
  std::vector<Visit> visits_;  ///< By node.
  std::unordered_map<NodeId, MarkChain> chains_;
  std::unordered_map<Change, std::uint32_t, Hash> outcomes_;
  std::map<std::uint32_t, std::vector<Rect>> named_;
  Landmarks found_;

  std::vector<Instance> uncovered_;
  std::vector<Rect> cover_;
  std::uint32_t covers_ = 0;   ///< How many have been found, and so the number of `cover_`.
  std::vector<Ends> rows_;     ///< Of `cover_`, by y, if its chain has a bar.
  std::vector<Ends> columns_;  ///< Likewise, by x.
};

}  // namespace

void place(const Layout& layout, std::span<const Mark> marks, const ColorNumbers& colors,
           const CompiledCode& code, Image& image) {
  KindTable kinds{layout, colors, code};
  const Rect box = layout.regions.bounds(layout.whole);
  image.kind_of = {box.x + box.width, box.y + box.height};
  Landmarks landmarks = Placer{layout, kinds, image.kind_of}.run();
  TransportRouter router{layout, landmarks, kinds, image.kind_of};
  for (const auto [kind, index] : marks) {
    if (kind == Mark::Kind::transport) router.route(layout.transports[index]);
  }
  image.kinds = kinds.finish(image.kind_of);
  image.regions = std::move(landmarks.regions);
}

}  // namespace weft::linking
