#include "viewer/replay/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace weft::replay {
namespace {

/// Every cycle is recorded until either of these is spent. From then on the detail is recorded
/// with the overview's samples, until it has doubled, and at the last cycle.
constexpr std::size_t dense_bytes = std::size_t{5} << 20;
constexpr std::int64_t dense_visits = 4'000'000;

Json variable_json(const Symbol* variable) {
  return Json{{"name", variable->name},
              {"type", std::string(traits_of(variable->type.value_or(Type::raw)).name)},
              {"address", variable->address},
              {"shape", variable->shape},
              {"strides", variable->strides}};
}

Json kind_json(const Image& image, const Narrator& narrator, const TileKind& kind) {
  Json json{
      {"routes", list_of(kind.routes, [&](const Route& route) {
         return Json(RouteView{narrator.color_name(route.color), route, route_text(image, route)});
       })}};
  if (kind.kernel < 0) return json;
  const Kernel& kernel = image.kernels[kind.kernel];
  json["kernel"] = Json{{"name", kernel.name},
                        {"file", kernel.source->name},
                        {"variables", list_of(variables_of(kernel), variable_json)}};
  return json;
}

/// Each color that a route in focus swaps, to its partner, and the other way round.
Json partners_json(const Image& image, const Narrator& narrator, const Rect& focus) {
  Json partners = Json::object();
  for (const Coord pe : pes_of(focus)) {
    for (const Route& route : image.kind_at(pe).routes) {
      if (std::ranges::none_of(route.positions, &Rule::swap)) continue;
      const std::string own = narrator.color_name(route.color);
      const std::string other = narrator.color_name(partner(route.color));
      partners[own] = other;
      partners[other] = own;
    }
  }
  return partners;
}

/// All that does not change in a run.
Json program_json(const Image& image, const Narrator& narrator, const Rect& focus) {
  std::map<std::uint32_t, std::size_t> numbers;
  Json kinds = Json::array();
  Json pes = Json::array();
  for (const Coord pe : pes_of(focus)) {
    const auto [entry, is_new] = numbers.try_emplace(image.kind_of[pe], kinds.size());
    if (is_new) kinds.push_back(kind_json(image, narrator, image.kind_at(pe)));
    pes.emplace_back(Json{{"kind", entry->second}, {"regions", narrator.regions(pe)}});
  }
  return Json{
      {"width", image.kind_of.width},
      {"height", image.kind_of.height},
      {"byCompass", image.by_compass},
      {"focus",
       Json{{"x", focus.x}, {"y", focus.y}, {"width", focus.width}, {"height", focus.height}}},
      {"activities", status_names},
      {"phases", narrator.phase_names()},
      {"kinds", std::move(kinds)},
      {"pes", std::move(pes)},
      {"partners", partners_json(image, narrator, focus)}};
}

}  // namespace

Recorder::Recorder(const Image& image, const Narrator& narrator, const Rect& focus, Cycle last)
    : narrator_(narrator),
      program_(program_json(image, narrator, focus)),
      last_(last),
      memory_share_(memory_share(image, focus)),
      overview_(image, narrator, focus, last),
      history_(narrator, focus, memory_share_) {
  for (const Coord pe : pes_of(focus)) {
    for (const Route& route : image.kind_at(pe).routes) {
      painted_ |= color_bit(route.color);
      if (std::ranges::any_of(route.positions, &Rule::swap))
        painted_ |= color_bit(partner(route.color));
    }
  }
}

std::optional<Cycle> Recorder::look(const fabric::Fabric& fabric, Cycle cycle) {
  if (overview_.wants(cycle)) overview_.look(fabric, cycle);
  if (history_.bytes() < 2 * dense_bytes) sampled_until_ = cycle;
  if (cycle == sampled_until_ || cycle == last_) history_.look(fabric, cycle);
  if (cycle == last_) return std::nullopt;
  const bool spent = history_.bytes() >= dense_bytes || history_.visits() >= dense_visits;
  const Cycle next = spent ? overview_.next_after(cycle) : cycle + 1;
  if (dense_until_ == cycle && next == cycle + 1) dense_until_ = next;
  return next;
}

std::string Recorder::json_members() const {
  Json program = program_;
  Json& colors = program["colors"] = Json::array();
  for (const int color : fabric::SetBits{painted_ | history_.colors()})
    colors.push_back(narrator_.color_name(static_cast<Color>(color)));
  return fmt::format(R"("last":{},"denseUntil":{},"sampledUntil":{},"memoryShare":{},)"
                     R"("program":{},"overview":{},"history":{})",
                     last_, dense_until_, sampled_until_,
                     memory_share_ ? std::to_string(*memory_share_) : "null", compact_text(program),
                     compact_text(overview_.json()), history_.json_text());
}

}  // namespace weft::replay
