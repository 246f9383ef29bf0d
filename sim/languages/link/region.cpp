#include "languages/link/region.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>

namespace weft::linking {
namespace {

int in_range(std::int64_t distance, const Span& where) {
  if (distance < -max_coordinate || distance > max_coordinate) {
    fail(Code{"region-too-large"}, where,
         "{} is out of range for a region: no coordinate, size or count may pass {}", distance,
         max_coordinate);
  }
  return static_cast<int>(distance);
}

Rect hull(const Rect& a, const Rect& b) {
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
          std::max(a.y + a.height, b.y + b.height) - y};
}

bool form_rectangle(const Rect& a, const Rect& b) {
  const Rect both = hull(a, b);
  const bool in_row = a.y == b.y && a.height == b.height && both.width <= a.width + b.width;
  const bool in_column = a.x == b.x && a.width == b.width && both.height <= a.height + b.height;
  return in_row || in_column || both == a || both == b;
}

struct FormHash {
  std::uint64_t operator()(RegionNode::Box /*box*/) const { return 0; }
  std::uint64_t operator()(const RegionNode::Overlay& overlay) const {
    std::uint64_t hash = 0;
    for (const auto& [node, corner] : overlay.parts) hash = hash_of(hash, node, corner.x, corner.y);
    return hash;
  }
  std::uint64_t operator()(const RegionNode::Copies& copies) const {
    return hash_of(copies.first.node, copies.step.x, copies.step.y);
  }
  std::uint64_t operator()(const RegionNode::Mirrored& mirrored) const { return mirrored.base; }
  std::uint64_t operator()(const RegionNode::Marked& marked) const {
    return hash_of(marked.base, marked.mark.kind, marked.mark.index);
  }
};

/// Visits the number of each node that `node` is directly made of.
template <class Node, class Visit>
void for_each_part_id(Node& node, Visit visit) {
  if (auto* overlay = std::get_if<RegionNode::Overlay>(&node.form)) {
    for (auto& part : overlay->parts) visit(part.node);
  } else if (auto* copies = std::get_if<RegionNode::Copies>(&node.form)) {
    visit(copies->first.node);
  } else if (auto* mirrored = std::get_if<RegionNode::Mirrored>(&node.form)) {
    visit(mirrored->base);
  } else if (auto* marked = std::get_if<RegionNode::Marked>(&node.form)) {
    visit(marked->base);
  }
}

}  // namespace

std::uint64_t RegionNode::hash() const {
  return hash_of(std::visit(FormHash{}, form), width, height);
}

Regions::Regions() { nodes_.intern({}); }

Rect Regions::bounds(Region region) const {
  const RegionNode& node = nodes_[region.node];
  return {region.corner.x, region.corner.y, node.width, node.height};
}

std::vector<Mark> Regions::marks_in(Region region) const {
  std::set<Mark> marks;
  std::vector<bool> reached(region.node + 1);
  reached.back() = true;
  for (NodeId id = region.node; id > 0; --id) {
    if (!reached[id]) continue;
    for_each_part_id(nodes_[id], [&](NodeId part) { reached[part] = true; });
    if (const auto* marked = std::get_if<RegionNode::Marked>(&nodes_[id].form))
      marks.insert(marked->mark);
  }
  return {marks.begin(), marks.end()};
}

Region Regions::rect(Offset corner, Offset size, const Span& where) {
  if (size.x <= 0 || size.y <= 0) return {};
  const NodeId box =
      add({RegionNode::Box{}, in_range(size.x, where), in_range(size.y, where)}, where);
  return {box, {in_range(corner.x, where), in_range(corner.y, where)}};
}

Region moved(Region region, Offset by, const Span& where) {
  if (region.empty()) return {};
  return {region.node,
          {in_range(region.corner.x + in_range(by.x, where), where),
           in_range(region.corner.y + in_range(by.y, where), where)}};
}

Region Regions::mirrored(Region region, Flips flips, const Span& where) {
  if (!has_pes(region)) return region;
  const RegionNode& base = nodes_[region.node];
  const RegionNode::Mirrored form{region.node, flips};
  return {add({form, base.width, base.height, base.solid, base.has_marks}, where), region.corner};
}

Region Regions::marked(Region region, Mark mark, const Span& where) {
  return has_pes(region) ? with_mark(region, mark, where) : region;
}

Region Regions::loose(Mark mark, const Span& where) { return with_mark({}, mark, where); }

Region Regions::with_mark(Region region, Mark mark, const Span& where) {
  const RegionNode& base = nodes_[region.node];
  const RegionNode::Marked form{region.node, mark};
  return {add({form, base.width, base.height, base.solid, true}, where), region.corner};
}

Region Regions::remarked(Region region, const std::function<Mark(Mark)>& change,
                         const Span& where) {
  std::map<NodeId, NodeId> replacements;
  for (std::vector pending{region.node}; !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    remarkings_.spend(1, where);
    if (replacements.emplace(id, id).second && nodes_[id].has_marks)
      for_each_part_id(nodes_[id], [&](NodeId part) { pending.push_back(part); });
  }
  // In rising order, so each node comes after its parts.
  for (auto& [id, replacement] : replacements) {
    if (!nodes_[id].has_marks) continue;
    RegionNode node = nodes_[id];
    for_each_part_id(node, [&](NodeId& part) { part = replacements.at(part); });
    if (auto* marked = std::get_if<RegionNode::Marked>(&node.form))
      marked->mark = change(marked->mark);
    replacement = add(node, where);
  }
  return {replacements.at(region.node), region.corner};
}

Region Regions::copies(Region region, std::int64_t count, Offset step, const Span& where) {
  if (region.empty() || count <= 0) return {};
  if (count == 1 || !has_pes(region) || (step.x == 0 && step.y == 0)) return region;
  const int copies = in_range(count, where);
  const Coord stride{in_range(step.x, where), in_range(step.y, where)};
  const Coord travel{in_range((count - 1) * step.x, where), in_range((count - 1) * step.y, where)};
  const Coord first{std::max(-travel.x, 0), std::max(-travel.y, 0)};
  const RegionNode& base = nodes_[region.node];
  const bool gapless = (stride.y == 0 && std::abs(stride.x) <= base.width) ||
                       (stride.x == 0 && std::abs(stride.y) <= base.height);
  const RegionNode node{RegionNode::Copies{{region.node, first}, copies, stride},
                        in_range(base.width + std::abs(travel.x), where),
                        in_range(base.height + std::abs(travel.y), where), base.solid && gapless,
                        base.has_marks};
  return moved({add(node, where), region.corner}, {-first.x, -first.y}, where);
}

Region Regions::overlay(std::vector<Region> parts, const Span& where) {
  std::vector<Mark> loose_marks;
  for (const Region part : parts) {
    if (has_pes(part)) continue;
    for (NodeId id = part.node; id != 0;) {
      const auto [base, mark] = std::get<RegionNode::Marked>(nodes_[id].form);
      remarkings_.spend(1, where);
      loose_marks.push_back(mark);
      id = base;
    }
  }
  std::erase_if(parts, [&](Region part) { return !has_pes(part); });
  Region whole = overlay_pes(std::move(parts), where);
  for (const Mark mark : loose_marks) whole = with_mark(whole, mark, where);
  return whole;
}

Region Regions::overlay_pes(std::vector<Region> parts, const Span& where) {
  if (parts.empty()) return {};
  if (parts.size() == 1) return parts.front();
  Rect box = bounds(parts.front());
  bool has_marks = false;
  for (const Region& part : parts) {
    box = hull(box, bounds(part));
    has_marks = has_marks || nodes_[part.node].has_marks;
  }
  const bool solid = fill(parts, box);
  for (Region& part : parts) part.corner = {part.corner.x - box.x, part.corner.y - box.y};
  const RegionNode node{RegionNode::Overlay{std::move(parts)}, in_range(box.width, where),
                        in_range(box.height, where), solid, has_marks};
  return {add(node, where), {box.x, box.y}};
}

Region Regions::stack(std::vector<Region> parts, Axis axis, const Span& where) {
  Rect last;
  for (Region& part : parts) {
    if (!has_pes(part)) continue;
    if (!last.empty() && axis == Axis::x) part.corner.x = in_range(last.x + last.width, where);
    if (!last.empty() && axis == Axis::y) part.corner.y = in_range(last.y + last.height, where);
    last = bounds(part);
  }
  return overlay(std::move(parts), where);
}

NodeId Regions::add(const RegionNode& node, const Span& where) {
  const NodeId unused = nodes_.size();
  const NodeId id = nodes_.intern(node);
  if (id == unused) {
    const auto* const overlay = std::get_if<RegionNode::Overlay>(&node.form);
    pieces_.spend(overlay == nullptr ? 1 : std::ssize(overlay->parts), where);
  }
  return id;
}

bool Regions::fill(std::span<const Region> parts, const Rect& box) const {
  std::vector<Rect> filled;
  for (const Region& part : parts) {
    if (nodes_[part.node].solid) append_merged(filled, bounds(part));
  }
  return std::ranges::find(filled, box) != filled.end();
}

void append_merged(std::vector<Rect>& rects, Rect rect) {
  for (; !rects.empty() && form_rectangle(rects.back(), rect); rects.pop_back())
    rect = hull(rects.back(), rect);
  rects.push_back(rect);
}

}  // namespace weft::linking
