#include "viewer/replay/narrator.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/hang/live_fabric.hpp"
#include "analysis/tasks/task_words.hpp"
#include "analysis/wording.hpp"
#include "api/symbols.hpp"
#include "fabric/observe/inspect.hpp"
#include "machine/keys.hpp"
#include "viewer/replay/tally.hpp"

namespace weft::replay {
namespace {

constexpr std::array buffer_names{"link", "input", "output", "notices"};

/// The socket that a vector descriptor names when the run starts, if it names one.
std::optional<int> first_socket_of(const Kernel& kernel, std::int32_t descriptor) {
  namespace layout = vector_descriptor;
  const auto word = [&](std::int32_t at) {
    return at < 0 ? kernel.registers.end()[at] : kernel.memory[at];
  };
  const auto kind = static_cast<layout::Kind>(word(descriptor + layout::form) & layout::kind_bits);
  if (kind != layout::Kind::input && kind != layout::Kind::output) return std::nullopt;
  Word color = word(descriptor + layout::color);
  if (const Word queue = word(descriptor + layout::queue);
      color == layout::unnamed && queue < max_queues)
    color =
        word(kernel.queue_colors + queue + (kind == layout::Kind::output ? int{max_queues} : 0));
  return color < kernel.sockets.size() ? std::optional<int>(color) : std::nullopt;
}

/// Each socket, with each type as which the code sends or receives on it.
std::set<std::pair<int, Type>> socket_types(const Kernel& kernel) {
  std::set<std::pair<int, Type>> types;
  for (const Instruction& step : kernel.code) {
    for (const Operand& operand : {step.destination, step.a, step.b, step.c}) {
      if (operand.kind != Operand::Kind::socket || operand.type == Type::raw) continue;
      types.emplace(operand.value, operand.type);
    }
  }
  for (const VectorOperation& operation : kernel.operations) {
    for (int i = 0; i <= std::ssize(operation.sources); ++i) {
      const VectorOperand& operand = operation.operand(i);
      if (operand.descriptor_words == 0 || operand.type == Type::raw) continue;
      if (const auto socket = first_socket_of(kernel, operand.descriptor))
        types.emplace(*socket, operand.type);
    }
  }
  return types;
}

/// The innermost phase of each instruction, or -1.
std::vector<int> phases_by_pc(const Kernel& kernel, const fabric::PhaseNumbers& numbers) {
  std::vector<int> phases(kernel.code.size(), -1);
  for (const PhaseCode& code : phase_code_of(kernel)) {
    std::ranges::fill(std::span(phases).subspan(code.begin + 1, code.end - code.begin),
                      numbers.at(kernel.phases[code.phase]));
  }
  return phases;
}

/// Only a router knows where its packets begin: the core may have read any part of one.
void show_headers(const TileState& tile, const BufferState& buffer, std::span<const Held> held,
                  std::vector<std::string>& texts) {
  if (!analysis::is_in_router(buffer)) return;
  std::size_t next = 0;
  for (const PacketState& passing : tile.packets) {
    if (passing.color == buffer.color && passing.from == buffer.port) next = passing.left;
  }
  while (next < held.size() && held[next].kind == fabric::Wavelet::Kind::data) {
    const PacketHeader header{held[next].payload};
    texts[next] = "to " + to_string(header.destination());
    next += 1 + header.length();
  }
}

}  // namespace

void to_json(Json& json, const ThreadView& thread) {
  const Span& span = thread.span;
  json = {{"role", thread.role},
          {"file", span ? span.file->name : ""},
          {"line", span ? span.line() : 0},
          {"doing", thread.doing}};
  if (thread.total > 1) json.update({{"done", thread.done}, {"total", thread.total}});
  if (thread.dormant) json["dormant"] = true;
  if (thread.at_rest) json["at_rest"] = true;
}

void to_json(Json& json, const QueueView& queue) {
  json["kind"] = queue.kind;
  if (queue.port) json["port"] = std::string(1, letter(*queue.port));
  json.update({{"name", queue.name}, {"count", queue.count}, {"capacity", queue.capacity}});
  if (queue.port) json.update({{"arriving", queue.arriving}, {"wavelets", queue.wavelets}});
  if (!queue.socket.empty()) json["socket"] = queue.socket;
  if (queue.number) json["number"] = *queue.number;
}

void to_json(Json& json, const TaskView& task) {
  json = {{"name", task.name},
          {"doing", task.doing},
          {"active", task.active},
          {"blocked", task.blocked}};
}

void to_json(Json& json, const SwitchView& route) {
  json = {{"color", route.color}, {"position", route.position}};
}

Narrator::Narrator(const Image& image) : image_(image) {
  for (const PhaseTimes& phase : fabric::empty_phases(image)) phase_names_.push_back(phase.name);
  const fabric::PhaseNumbers numbers = fabric::number_phases(image);
  std::vector<std::set<std::pair<int, Type>>> types;
  for (const Kernel& kernel : image.kernels) {
    phase_at_.push_back(phases_by_pc(kernel, numbers));
    types.push_back(socket_types(kernel));
  }
  for (const TileKind& kind : image.kinds) {
    if (kind.kernel < 0 || kind.rewrites.recolors()) continue;
    for (const auto& [socket, type] : types[kind.kernel]) {
      std::optional<Type>& carried = carried_.at(number(kind.socket_colors[socket]));
      carried = carried.value_or(type) == type ? type : Type::raw;
    }
  }
}

int Narrator::phase(Coord pe, const PeState& state) const {
  if (state.tile.threads.empty() || state.tile.ended_pc >= 0) return -1;
  return phase_at_[image_.kind_at(pe).kernel][state.tile.threads.front().pc];
}

std::vector<ThreadView> Narrator::threads(Coord pe, const PeState& state) const {
  const TileKind& kind = image_.kind_at(pe);
  std::vector<ThreadView> threads;
  for (const ThreadState& thread : state.tile.threads) {
    const Kernel& kernel = image_.kernels[kind.kernel];
    const bool is_main = threads.empty() && state.tile.ended_pc < 0;
    const char* role = thread.parent >= 0 || thread.microthread >= 0 ? "microthread"
                       : thread.is_handler                           ? "handler"
                                                                     : "spawned";
    const Instruction& next = kernel.code[thread.pc];
    const bool is_between_tasks = image_.by_compass && next.op == Op::next_task;
    threads.push_back({is_main ? "main" : role, is_between_tasks ? Span{} : next.span,
                       analysis::name_activity(image_, kind, state.tile, thread), thread.done,
                       thread.total, thread.activity == Activity::rest, thread.at_rest});
  }
  return threads;
}

std::optional<std::vector<TaskView>> Narrator::tasks(Coord pe, const PeState& state) const {
  if (!image_.by_compass) return std::nullopt;
  std::vector<TaskView> tasks;
  const Kernel* kernel = image_.kernel_at(pe);
  for (int index = 0; kernel != nullptr && index < std::ssize(kernel->tasks); ++index) {
    if (!kernel->tasks[index].can_start() || index == kernel->host.task) continue;
    tasks.push_back({analysis::name_routine(*kernel, {index}),
                     analysis::name_status(*kernel, state.tile, {index}),
                     (state.tile.active_tasks >> index & 1) != 0,
                     (state.tile.blocked_tasks >> index & 1) != 0});
  }
  return tasks;
}

QueueView Narrator::queue(Coord pe, const TileState& tile, const BufferState& buffer,
                          std::span<const Held> held) const {
  const bool of_notices = buffer.kind == BufferState::Kind::notices;
  QueueView view{buffer_names.at(static_cast<int>(buffer.kind)),
                 buffer.port,
                 of_notices ? "teardowns" : color_name(buffer.color),
                 buffer.count,
                 buffer.capacity,
                 std::ranges::count_if(held, &Held::arriving)};
  for (const Held& wavelet : held) {
    view.wavelets.push_back(of_notices ? color_name(static_cast<Color>(wavelet.payload))
                                       : payload_text(buffer.color, wavelet));
  }
  if (has_color(image_.kind_at(pe).packet_colors, buffer.color))
    show_headers(tile, buffer, held, view.wavelets);
  if (buffer.socket >= 0) view.socket = image_.kernel_at(pe)->sockets[buffer.socket].name;
  const Kernel* kernel = image_.kernel_at(pe);
  if (image_.by_compass && kernel != nullptr && buffer.port == Port::core && !of_notices)
    view.number =
        analysis::queue_named(*kernel, number(buffer.color), analysis::is_in_router(buffer));
  return view;
}

std::vector<QueueView> Narrator::queues(Coord pe, const PeState& state) const {
  std::vector<QueueView> queues;
  std::span<const Held> left = state.wavelets;
  for (const BufferState& buffer : state.tile.buffers) {
    queues.push_back(queue(pe, state.tile, buffer, left.first(buffer.count)));
    left = left.subspan(buffer.count);
  }
  for (const auto& [end, wavelets] : state.cables)
    queues.push_back({"cable", end.port, color_name(end.color), wavelets});
  for (std::size_t i = 0; i < state.fifo_sizes.size(); ++i) {
    const Fifo& fifo = image_.kernel_at(pe)->fifos[i];
    queues.push_back({"fifo", {}, fifo.name, state.fifo_sizes[i], fifo.capacity});
  }
  return queues;
}

std::vector<SwitchView> Narrator::switches(const PeState& state) const {
  std::vector<SwitchView> switches;
  for (const auto& [color, position] : state.tile.switches) {
    switches.push_back({color_name(color), position});
  }
  return switches;
}

std::vector<std::string> Narrator::regions(Coord pe) const {
  std::vector<std::string> names;
  for (const auto& [name, rects] : image_.regions) {
    if (std::ranges::any_of(rects, [&](const Rect& rect) { return rect.contains(pe); })) {
      names.emplace_back(name);
    }
  }
  return names;
}

std::string Narrator::color_name(Color color) const { return analysis::color_label(image_, color); }

std::string Narrator::payload_text(Color color, const Held& wavelet) const {
  switch (wavelet.kind) {
    case fabric::Wavelet::Kind::flip: return "flip";
    case fabric::Wavelet::Kind::control: return "control " + value_text(Type::raw, wavelet.payload);
    case fabric::Wavelet::Kind::data: break;
  }
  // A color that no socket uses carries what was swapped onto it from its partner.
  const Type swapped = carried_.at(number(partner(color))).value_or(Type::raw);
  return value_text(carried_.at(number(color)).value_or(swapped), wavelet.payload);
}

std::vector<const Symbol*> variables_of(const Kernel& kernel) {
  std::vector<const Symbol*> variables;
  for (const Symbol& symbol : kernel.symbols) {
    if (symbol.type) variables.push_back(&symbol);
  }
  return variables;
}

std::vector<std::int32_t> addresses_of(const Symbol& variable, std::size_t words) {
  std::vector<std::int32_t> addresses = element_addresses(variable);
  std::erase_if(addresses, [&](std::int32_t address) {
    return std::cmp_greater(address + words_of(variable.type.value_or(Type::raw)), words);
  });
  return addresses;
}

}  // namespace weft::replay
