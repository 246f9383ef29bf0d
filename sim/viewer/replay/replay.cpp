#include "viewer/replay/replay.hpp"

#include <fmt/core.h>

#include "api/internal.hpp"
#include "viewer/replay/recorder.hpp"

namespace weft::replay {
namespace {

Coord place_of_interest(const Result& result) {
  if (const std::optional<Fault>& fault = outcome_of(result).fault) return fault->pe;
  const Image& image = image_of(result);
  std::optional<Coord> first;
  for_each_coord(image.kind_of, [&](Coord pe) {
    if (!first && image.kernel_at(pe) != nullptr) first = pe;
  });
  return first.value_or(Coord{});
}

}  // namespace

std::shared_ptr<const Replay> look_again(const Simulation& simulation, const Result& result,
                                         const Request& request) {
  const Image& image = image_of(result);
  const Cycle last = result.cycles();
  const Rect focus =
      focus_around(image, request.centre ? *request.centre : place_of_interest(result));
  const Narrator narrator(image);
  std::optional<Recorder> recorder;
  if (request.recording) recorder.emplace(image, narrator, focus, last);

  auto replay = std::make_shared<Replay>();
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

std::string run_data(std::string_view report_json, const Replay* replay,
                     const Json& critical_path) {
  const std::string recording = replay == nullptr
                                    ? "null"
                                    : fmt::format(R"({{{},"criticalPath":{}}})", replay->recording,
                                                  compact_text(critical_path));
  return fmt::format(R"({{"report":{},"recording":{}}})", report_json, recording);
}

}  // namespace weft::replay
