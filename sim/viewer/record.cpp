// A run as the page needs it: the program, an overview, and as much detail as a page can hold.
#include <fmt/format.h>

#include <map>
#include <set>

#include "analysis/critical_path/path_finder.hpp"
#include "api/state.hpp"
#include "engine/sampling.hpp"
#include "report/profile_report.hpp"
#include "viewer/history.hpp"
#include "viewer/overview.hpp"
#include "viewer/watch.hpp"

namespace weft::viewer {
namespace {

using Object = Json::Object;
using report::list_of;

/// Every cycle is recorded until either of these is spent. From then on the detail is recorded
/// with the overview's samples, until it has doubled, and at the last cycle.
constexpr std::size_t dense_bytes = std::size_t{5} << 20;
constexpr std::int64_t dense_visits = 4'000'000;

/// Tiles times cycles, up to which the critical path is worth a further run.
constexpr double most_traced_tile_cycles = 20e6;

std::string letters_of(PortSet ports) {
  std::string letters;
  for (const Port port : all_ports) {
    if (ports.has(port)) letters += letter(port);
  }
  return letters;
}

Json route_json(const Narrator& narrator, const Route& route) {
  const auto rule_json = [](const Rule& rule) {
    return Object{{"inputs", letters_of(rule.inputs)}, {"outputs", letters_of(rule.outputs)}};
  };
  return Object{{"color", narrator.color_name(route.color)},
                {"text", to_string(route)},
                {"positions", list_of(route.positions, rule_json)}};
}

Json variable_json(const Symbol* variable) {
  return Object{{"name", variable->name},
                {"type", std::string(traits_of(variable->type.value_or(Type::raw)).name)},
                {"address", variable->address},
                {"shape", list_of(variable->shape)},
                {"strides", list_of(variable->strides)}};
}

Json kind_json(const Image& image, const Narrator& narrator, const TileKind& kind) {
  Json json = Object{{"routes", list_of(kind.routes, [&](const Route& route) {
                        return route_json(narrator, route);
                      })}};
  if (kind.kernel < 0) return json;
  const Kernel& kernel = image.kernels[kind.kernel];
  json.add("kernel", Object{{"name", kernel.name},
                            {"file", kernel.source->name},
                            {"variables", list_of(variables_of(kernel), variable_json)}});
  return json;
}

Json sources_json(const Image& image) {
  std::map<std::string, const SourceFile*> files;
  for (const Kernel& kernel : image.kernels) {
    files.emplace(kernel.source->name, kernel.source.get());
    for (const Instruction& step : kernel.code) {
      if (step.span) files.try_emplace(step.span.file->name, step.span.file.get());
    }
  }
  return list_of(files, [](const auto& file) {
    return Object{{"name", file.first}, {"text", file.second->text}};
  });
}

/// All that does not change in a run.
Json program_json(const Image& image, const Narrator& narrator, const Rect& focus) {
  std::map<std::uint32_t, std::size_t> numbers;
  std::set<Color> colors;
  Json::List kinds;
  Json::List pes;
  for (const Coord pe : pes_of(focus)) {
    const auto [entry, is_new] = numbers.try_emplace(image.kind_of[pe], kinds.size());
    if (is_new) kinds.push_back(kind_json(image, narrator, image.kind_at(pe)));
    for (const Route& route : image.kind_at(pe).routes) colors.insert(route.color);
    pes.emplace_back(Object{{"kind", entry->second}, {"regions", narrator.regions(pe)}});
  }
  return Object{
      {"width", image.kind_of.width},
      {"height", image.kind_of.height},
      {"focus",
       Object{{"x", focus.x}, {"y", focus.y}, {"width", focus.width}, {"height", focus.height}}},
      {"activities", list_of(activity_names)},
      {"phases", list_of(narrator.phase_names())},
      {"colors", list_of(colors, [&](Color color) { return narrator.color_name(color); })},
      {"kinds", std::move(kinds)},
      {"pes", std::move(pes)},
      {"sources", sources_json(image)}};
}

Json critical_path_json(const Rerun& rerun) {
  const Image& image = image_of(*rerun.result);
  const auto tiles = static_cast<double>(image.kind_of.cells.size());
  if (tiles * static_cast<double>(rerun.result->cycles()) > most_traced_tile_cycles) return {};
  analysis::PathFinder finder(image);
  run_observed(*rerun.simulation, rerun.options, {&finder});
  return report::critical_path_json(finder.take());
}

}  // namespace

std::optional<std::string> record(const Rerun& rerun) {
  const Image& image = image_of(*rerun.result);
  const Cycle last = rerun.result->cycles();
  const Rect focus = focus_around(image, rerun.centre);
  const Narrator narrator(image);
  Overview overview(image, narrator, last);
  const std::optional<std::size_t> share = memory_share(image, focus);
  History history(narrator, focus, share);
  Cycle dense_until = 0;
  Cycle sampled_until = 0;

  const auto look = [&](const fabric::Fabric& fabric, Cycle cycle) -> std::optional<Cycle> {
    if (overview.wants(cycle)) overview.look(fabric, cycle);
    if (history.bytes() < 2 * dense_bytes) sampled_until = cycle;
    if (cycle == sampled_until || cycle == last) history.look(fabric, cycle);
    if (cycle == last) return std::nullopt;
    const bool spent = history.bytes() >= dense_bytes || history.visits() >= dense_visits;
    const Cycle next = spent ? overview.next_after(cycle) : cycle + 1;
    if (dense_until == cycle && next == cycle + 1) dense_until = next;
    return next;
  };
  const Json path = critical_path_json(rerun);
  const engine::Options options{.threads = rerun.options.threads,
                                .stop = rerun.options.stop,
                                .progress = rerun.options.progress};
  if (!engine::sample(image, setup_of(*rerun.simulation), options, 0, look)) return std::nullopt;
  return fmt::format(R"({{"last":{},"denseUntil":{},"sampledUntil":{},"memoryShare":{},)"
                     R"("program":{},"overview":{},"history":{},"criticalPath":{}}})",
                     last, dense_until, sampled_until, share ? std::to_string(*share) : "null",
                     program_json(image, narrator, focus).compact_text(),
                     overview.json().compact_text(), history.json_text(), path.compact_text());
}

}  // namespace weft::viewer
