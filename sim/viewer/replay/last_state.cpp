#include "viewer/replay/last_state.hpp"

#include <fmt/format.h>

#include "fabric/core/frame.hpp"
#include "output/text.hpp"

namespace weft::replay {
namespace {

/// Of one variable, in the text. The JSON has them all.
constexpr std::size_t most_printed_values = 8;
constexpr auto first_with_code = static_cast<std::size_t>(PeStatus::running);

std::string_view name_of(PeStatus status) { return status_names.at(static_cast<int>(status)); }

std::vector<VariableView> read_variables(const Kernel& kernel, std::span<const Word> memory) {
  std::vector<VariableView> variables;
  for (const Symbol* symbol : variables_of(kernel)) {
    VariableView variable{symbol->name,
                          symbol->type.value_or(Type::raw),
                          {},
                          addresses_of(*symbol, kernel.memory.size()).size()};
    for (const std::int32_t address : addresses_of(*symbol, memory.size()))
      variable.values.push_back(fabric::load(&memory[address], variable.type));
    variables.push_back(std::move(variable));
  }
  return variables;
}

std::string queue_name(const QueueView& queue, bool by_compass) {
  if (queue.kind == "notices") return "the queue of teardowns";
  if (by_compass && queue.kind == "link")
    return fmt::format("color {} from {}", queue.name, compass_name(*queue.port));
  if (by_compass && queue.port) {
    return fmt::format("{} queue {}of color {}", queue.kind,
                       queue.number ? fmt::format("{} ", *queue.number) : "", queue.name);
  }
  if (queue.kind == "link") return fmt::format("link {} `{}`", letter(*queue.port), queue.name);
  return fmt::format("{} `{}`{}", queue.kind, queue.name,
                     queue.socket.empty() ? "" : fmt::format(" of socket `{}`", queue.socket));
}

std::string queue_text(const QueueView& queue, bool by_compass) {
  if (queue.kind == "cable") {
    return fmt::format("  the cable to link {} `{}` carries {}\n", letter(*queue.port), queue.name,
                       counted(queue.count, "wavelet"));
  }
  return fmt::format("  {} holds {} of {}{}{}\n", queue_name(queue, by_compass), queue.count,
                     queue.capacity, queue.wavelets.empty() ? "" : ": ",
                     fmt::join(queue.wavelets, ", "));
}

std::string variable_text(const VariableView& variable) {
  std::vector<std::string> printed;
  for (const Bits bits : variable.values) {
    if (printed.size() < most_printed_values) printed.push_back(value_text(variable.type, bits));
  }
  if (printed.size() < variable.elements) printed.emplace_back("…");
  return fmt::format("  {} = {}\n", variable.name, fmt::join(printed, ", "));
}

std::string pe_text(const PeView& view) {
  const std::vector<std::string> router = sentences(view.router);
  if (view.status == PeStatus::no_code && view.queues.empty() && view.switches.empty() &&
      router.empty())
    return "";
  std::string text =
      fmt::format("\nPE {}{}{}: {}{}\n", to_string(view.pe), view.regions.empty() ? "" : " of ",
                  fmt::join(view.regions, ", "), name_of(view.status),
                  view.phase ? ", in phase " + *view.phase : "");
  for (const auto& [role, span, doing, done, total, dormant, at_rest] : view.threads) {
    text += fmt::format("  {} {}{}\n", role, doing,
                        total > 1 ? fmt::format(": {} of {} done", done, total) : "");
  }
  for (const TaskView& task : view.tasks.value_or(std::vector<TaskView>{}))
    text += fmt::format("  {} {}\n", task.name, task.doing);
  const bool by_compass = view.router.by_compass;
  for (const QueueView& queue : view.queues) text += queue_text(queue, by_compass);
  for (const auto& [color, position] : view.switches)
    text += fmt::format("  switch {}{} is at position {}\n", by_compass ? "of " : "",
                        name_of_color(color, by_compass), position);
  for (const std::string& sentence : router) text += fmt::format("  {}\n", sentence);
  for (const VariableView& variable : view.variables) text += variable_text(variable);
  return text;
}

Json pe_json(const PeView& view) {
  Json memory = Json::object();
  for (const VariableView& variable : view.variables) {
    const Type type = variable.type;
    memory[variable.name] = list_of(variable.values, [type](Bits bits) {
      return is_float(type) ? Json(as_number(type, bits)) : Json(as_integer(type, bits));
    });
  }
  Json json{{"x", view.pe.x},
            {"y", view.pe.y},
            {"regions", view.regions},
            {"activity", name_of(view.status)},
            {"phase", view.phase ? Json(*view.phase) : Json()},
            {"threads", view.threads},
            {"queues", view.queues},
            {"switches", view.switches},
            {"routes", view.router.routes},
            {"filters", view.router.filters},
            {"packets", view.router.packets},
            {"sockets", view.router.sockets},
            {"memory", std::move(memory)}};
  if (view.tasks) json["tasks"] = *view.tasks;
  return json;
}

}  // namespace

LastState read_state(const fabric::Fabric& fabric, const Narrator& narrator, Cycle cycle,
                     const Rect& focus) {
  const Image& image = fabric.image();
  LastState last{.cycle = cycle, .memory_share = memory_share(image, focus)};
  if (focus.area() < std::ssize(image.kind_of.cells)) last.focus = focus;
  PeState state;
  for_each_coord(image.kind_of, [&](Coord pe) {
    read_pe(fabric, pe, cycle, state);
    ++last.census.at(static_cast<int>(state.status));
    if (!focus.contains(pe)) return;
    PeView view{pe,
                narrator.regions(pe),
                state.status,
                {},
                narrator.threads(pe, state),
                narrator.queues(pe, state),
                narrator.switches(state),
                narrator.router(pe, state)};
    view.tasks = narrator.tasks(pe, state);
    if (const int phase = narrator.phase(pe, state); phase >= 0)
      view.phase = narrator.phase_names()[phase];
    if (const Kernel* kernel = image.kernel_at(pe))
      view.variables = read_variables(*kernel, shown_memory(fabric, pe, last.memory_share));
    last.pes.push_back(std::move(view));
  });
  return last;
}

std::string state_text(const LastState& state) {
  std::vector<std::string> parts;
  for (std::size_t i = first_with_code; i < state.census.size(); ++i) {
    if (state.census.at(i) > 0)
      parts.push_back(fmt::format("{} {}", counted(state.census.at(i), "PE"), status_names.at(i)));
  }
  if (parts.empty()) parts.emplace_back("no PE has code");
  std::string text = fmt::format("At cycle {}: {}\n", grouped(state.cycle), fmt::join(parts, ", "));
  if (state.focus)
    text += fmt::format("Only PEs {} follow; --focus X,Y picks others.\n", to_string(*state.focus));
  if (state.memory_share)
    text += fmt::format("Only the first {} words of a PE's memory are shown.\n",
                        grouped(static_cast<std::int64_t>(*state.memory_share)));
  for (const PeView& view : state.pes) text += pe_text(view);
  return text;
}

Json state_json(const LastState& state) {
  Json census;
  for (std::size_t i = first_with_code; i < state.census.size(); ++i)
    census[std::string(status_names.at(i))] = state.census.at(i);
  return {{"cycle", state.cycle},
          {"activities", std::move(census)},
          {"pes", list_of(state.pes, pe_json)}};
}

}  // namespace weft::replay
