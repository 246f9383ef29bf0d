#include "viewer/replay/replay.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "api/internal.hpp"
#include "viewer/replay/recorder.hpp"

namespace weft::replay {
namespace {

Coord place_of_interest(const Image& image, const std::vector<Rect>& at_fault) {
  if (!at_fault.empty()) return {at_fault.front().x, at_fault.front().y};
  std::optional<Coord> first;
  for_each_coord(image.kind_of, [&](Coord pe) {
    if (!first && image.kernel_at(pe) != nullptr) first = pe;
  });
  return first.value_or(Coord{});
}

std::vector<Source> sources_of(const Image& image) {
  std::set<Source> files;
  for (const Kernel& kernel : image.kernels) {
    files.insert(kernel.source);
    for (const Instruction& step : kernel.code) files.insert(step.span.file);
  }
  for (const TileKind& kind : image.kinds) {
    files.insert({kind.code_span.file, kind.packet_span.file});
    for (const Route& route : kind.routes) files.insert(route.span.file);
  }
  return {files.begin(), files.end()};
}

/// The text of each file that the page may have a link to.
Json sources_json(std::vector<Source> files, const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    files.push_back(diagnostic.span.file);
    for (const Note& remark : diagnostic.notes) files.push_back(remark.span.file);
  }
  std::map<std::string_view, std::string_view> texts;
  for (const Source& file : files) {
    if (file) texts.emplace(file->name, file->text);
  }
  return list_of(texts, [](const auto& file) {
    return Json{{"name", file.first}, {"text", file.second}};
  });
}

}  // namespace

std::shared_ptr<const Replay> look_again(const Simulation& simulation, const Result& result,
                                         const Request& request) {
  const Image& image = image_of(result);
  const Cycle last = result.cycles();
  auto replay = std::make_shared<Replay>();
  replay->at_fault = pes_at_fault(simulation, result);
  replay->centre = request.centre;
  replay->sources = sources_of(image);
  const Rect focus = focus_around(
      image, request.centre ? *request.centre : place_of_interest(image, replay->at_fault));
  const Narrator narrator(image);
  std::optional<Recorder> recorder;
  if (request.recording) recorder.emplace(image, narrator, focus, last);

  const auto look = [&](const fabric::Fabric& fabric, Cycle cycle) {
    if (cycle == last && request.last_state)
      replay->last_state = read_state(fabric, narrator, cycle, focus);
    return recorder ? recorder->look(fabric, cycle) : std::nullopt;
  };
  if (!sample(simulation, request.options, {request.observers}, recorder ? 0 : last, look))
    return nullptr;
  if (recorder) replay->recording = recorder->json_members();
  return replay;
}

std::string run_data(std::string_view report_json, const std::vector<Diagnostic>& diagnostics,
                     const Replay* replay, Json analyses) {
  if (replay == nullptr) return fmt::format(R"({{"report":{},"recording":null}})", report_json);
  Json more = std::move(analyses);
  more["sources"] = sources_json(replay->sources, diagnostics);
  more["atFault"] = list_of(replay->at_fault, [](const Rect& rect) {
    return Json::array({rect.x, rect.y, rect.width, rect.height});
  });
  more["centre"] =
      replay->centre ? Json{{"x", replay->centre->x}, {"y", replay->centre->y}} : Json();
  // The recording is too large to be parsed again, so its members go in before those of `more`.
  return fmt::format(R"({{"report":{},"recording":{{{},{}}})", report_json, replay->recording,
                     compact_text(more).substr(1));
}

}  // namespace weft::replay
