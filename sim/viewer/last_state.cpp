// What `--at` prints.
#include <fmt/format.h>

#include "api/state.hpp"
#include "engine/sampling.hpp"
#include "fabric/core/frame.hpp"
#include "report/text.hpp"
#include "viewer/narrator.hpp"
#include "viewer/watch.hpp"

namespace weft::viewer {
namespace {

using Object = Json::Object;

/// Of one variable, in the text. The JSON has them all.
constexpr std::size_t most_printed_values = 8;

const Json::Value* member(const Json& object, std::string_view key) {
  for (const auto& [name, json] : std::get<Object>(object.value())) {
    if (name == key) return &json.value();
  }
  return nullptr;
}

/// A string or an integer as it is, and a list of them with commas. Empty if there is none.
std::string text_of(const Json::Value* value) {
  if (const auto* text = std::get_if<std::string>(value)) return *text;
  if (const auto* integer = std::get_if<std::int64_t>(value)) return std::to_string(*integer);
  std::string text;
  if (const auto* items = std::get_if<Json::List>(value)) {
    for (const Json& item : *items) text += (text.empty() ? "" : ", ") + text_of(&item.value());
  }
  return text;
}

std::string thread_text(const Json& thread) {
  const auto field = [&](std::string_view key) { return text_of(member(thread, key)); };
  const std::string progress =
      field("total").empty() ? "" : fmt::format(": {} of {} done", field("done"), field("total"));
  return fmt::format("  {} {}{}\n", field("role"), field("doing"), progress);
}

std::string queue_text(const Json& queue) {
  const auto field = [&](std::string_view key) { return text_of(member(queue, key)); };
  return fmt::format("  {}{} `{}` holds {} of {}{}{}\n", field("kind"),
                     field("kind") == "link" ? " " + field("port") : "", field("name"),
                     field("count"), field("capacity"), field("wavelets").empty() ? "" : ": ",
                     field("wavelets"));
}

std::string switch_text(const Json& route) {
  return fmt::format("  switch `{}` is at position {}\n", text_of(member(route, "color")),
                     text_of(member(route, "position")));
}

Json memory_json(const Kernel& kernel, std::span<const Word> memory, std::string& text) {
  Json json = Object{};
  for (const Symbol* variable : variables_of(kernel)) {
    const Type type = variable->type.value_or(Type::raw);
    Json::List values;
    std::vector<std::string> printed;
    for (const std::int32_t address : addresses_of(*variable, memory.size())) {
      const Bits bits = fabric::load(&memory[address], type);
      if (is_float(type)) {
        values.emplace_back(as_number(type, bits));
      } else {
        values.emplace_back(as_integer(type, bits));
      }
      if (printed.size() < most_printed_values) printed.push_back(value_text(type, bits));
    }
    if (printed.size() < addresses_of(*variable, kernel.memory.size()).size()) {
      printed.emplace_back("…");
    }
    text += fmt::format("  {} = {}\n", variable->name, fmt::join(printed, ", "));
    json.add(variable->name, std::move(values));
  }
  return json;
}

/// Also appends the same to `text`, unless there is nothing to say of the PE.
Json pe_json(const Narrator& narrator, Coord pe, const PeState& state, std::string& text) {
  const std::string_view activity = activity_names.at(static_cast<int>(state.activity));
  const int phase = narrator.phase(pe, state);
  const std::string phase_name = phase < 0 ? "" : narrator.phase_names()[phase];
  const Json regions = narrator.regions(pe);
  const Json::List threads = narrator.threads(pe, state);
  const Json::List queues = narrator.queues(pe, state);
  const Json::List switches = narrator.switches(state);

  if (state.activity != Activity::no_code || !queues.empty() || !switches.empty()) {
    const std::string names = text_of(&regions.value());
    text += fmt::format("\nPE {}{}{}: {}{}{}\n", to_string(pe), names.empty() ? "" : " of ", names,
                        activity, phase < 0 ? "" : ", in phase ", phase_name);
  }
  for (const Json& thread : threads) text += thread_text(thread);
  for (const Json& queue : queues) text += queue_text(queue);
  for (const Json& route : switches) text += switch_text(route);
  return Object{{"x", pe.x},
                {"y", pe.y},
                {"regions", regions},
                {"activity", activity},
                {"phase", phase < 0 ? Json() : Json(phase_name)},
                {"threads", threads},
                {"queues", queues},
                {"switches", switches}};
}

/// The count of PEs in each activity, over the whole fabric.
Json census_json(const fabric::Fabric& fabric, Cycle cycle, std::string& text) {
  std::array<std::int64_t, activity_names.size()> counts{};
  PeState state;
  for_each_coord(fabric.image().kind_of, [&](Coord pe) {
    read_pe(fabric, pe, cycle, state);
    ++counts.at(static_cast<int>(state.activity));
  });
  Json json = Object{};
  std::vector<std::string> parts;
  for (auto i = static_cast<std::size_t>(Activity::running); i < counts.size(); ++i) {
    json.add(std::string(activity_names.at(i)), counts.at(i));
    if (counts.at(i) == 0) continue;
    parts.push_back(fmt::format("{} {}", counted(counts.at(i), "PE"), activity_names.at(i)));
  }
  if (parts.empty()) parts.emplace_back("no PE has code");
  text += fmt::format("At cycle {}: {}\n", grouped(cycle), fmt::join(parts, ", "));
  return json;
}

report::Report state_at(const fabric::Fabric& fabric, Cycle cycle, const Rect& focus) {
  const Image& image = fabric.image();
  const Narrator narrator(image);
  std::string text;
  Json census = census_json(fabric, cycle, text);
  if (focus.area() < std::ssize(image.kind_of.cells)) {
    text += fmt::format("Only PEs {} follow; --focus X,Y picks others.\n", to_string(focus));
  }
  const std::optional<std::size_t> share = memory_share(image, focus);
  if (share) {
    text += fmt::format("Only the first {} words of a PE's memory are shown.\n",
                        grouped(static_cast<std::int64_t>(*share)));
  }
  Json::List pes;
  PeState state;
  for (const Coord pe : pes_of(focus)) {
    read_pe(fabric, pe, cycle, state);
    Json& json = pes.emplace_back(pe_json(narrator, pe, state, text));
    const Kernel* kernel = image.kernel_at(pe);
    json.add("memory", kernel == nullptr
                           ? Json(Object{})
                           : memory_json(*kernel, shown_memory(fabric, pe, share), text));
  }
  return {.text = std::move(text),
          .json = Object{{"cycle", cycle}, {"activities", census}, {"pes", std::move(pes)}}};
}

}  // namespace

std::optional<report::Report> last_state(const Rerun& rerun) {
  const Image& image = image_of(*rerun.result);
  std::optional<report::Report> state;
  engine::sample(image, setup_of(*rerun.simulation),
                 {.threads = rerun.options.threads, .stop = rerun.options.stop},
                 rerun.result->cycles(), [&](const fabric::Fabric& fabric, Cycle cycle) {
                   state = state_at(fabric, cycle, focus_around(image, rerun.centre));
                   return std::nullopt;
                 });
  return state;
}

}  // namespace weft::viewer
