// From the queues and colors that a kernel has named to its sockets.
//
// The fabric keeps a buffer for each color, so a queue is little more than a name for one: a table
// in the registers says which. That serves every dialect, whether its descriptors name colors or
// queues.
#include "image/vector_operation.hpp"
#include "languages/csl/evaluate/unit.hpp"
#include "machine/keys.hpp"

namespace weft::csl {
namespace {

void bind_queues(Unit& unit, Side side) {
  Resources::Channels& channels = unit.resources.side(side);
  for (const auto& [queue, implied] : channels.implied) {
    const Resources::QueueColor& bound = channels.bound.try_emplace(queue, implied).first->second;
    if (bound.color == implied.color || !unit.program.is_wse3()) continue;
    unit.program.warn(
        warning(Code{"csl-queue-color"}, implied.span,
                "this names color {}, but its queue {} is bound to color {}, which is what counts",
                implied.color, queue, bound.color)
            .with_note("the queue is bound here", bound.span));
  }
  for (const auto& [queue, bound] : channels.bound) {
    use_color(unit, side, bound.color, queue);
    unit.builder.word(color_of_queue(unit, side, queue).value) = bound.color;
    const auto used = channels.used.find(bound.color);
    if (used == channels.used.end() || used->second != queue) continue;
    Socket& socket = unit.builder.kernel.sockets[bound.color];
    (side == Side::input ? socket.input_bound : socket.output_bound) = bound.span;
  }
  for (int color = 0; channels.has_color_of_the_run && color < max_colors; ++color) {
    if (has_color(unit.resources.colors_in_the_run, static_cast<Color>(color)))
      use_color(unit, side, color, 0);
  }
}

}  // namespace

std::int32_t named_registers(Unit& unit, const std::string& name, int words) {
  const auto [entry, is_new] = unit.resources.registers.try_emplace(name);
  if (is_new) entry->second = unit.builder.permanent(words);
  return entry->second;
}

Operand color_of_queue(Unit& unit, Side side, int queue) {
  constexpr int words = 2 * max_queues;
  std::int32_t& table = unit.builder.kernel.queue_colors;
  if (table == 0) {
    table = unit.builder.permanent(words);
    for (int i = 0; i < words; ++i) unit.builder.word(table + i) = vector_descriptor::unnamed;
  }
  return direct(MachineType::u16, table + (side == Side::output ? words / 2 : 0) + queue);
}

Operand name_of_queue(Unit& unit, Side side, int queue) {
  const Operand offset = immediate(MachineType::u16, side == Side::output ? output_side : 0);
  return unit.code().compute(Op::add, MachineType::u16, {color_of_queue(unit, side, queue), offset},
                             Purpose::elided);
}

Operand pending_teardowns(Unit& unit) {
  return direct(MachineType::u32, named_registers(unit, "teardowns", 2));
}

Operand flushed_queues(Unit& unit, Side side) {
  return direct(MachineType::u16, named_registers(unit, "flushed", 2) + static_cast<int>(side));
}

void use_color(Unit& unit, Side side, int color, int queue) {
  if (color < unit.program.machine.fabric.colors)
    unit.resources.side(side).used.try_emplace(color, queue);
}

void make_sockets(Unit& unit) {
  Kernel& kernel = unit.builder.kernel;
  color_of_queue(unit, Side::input, 0);  // Every kernel has the table.
  for (int color = 0; color < unit.program.machine.fabric.colors; ++color)
    kernel.sockets.push_back({.name = std::to_string(color), .span = {kernel.source}});
  for (const Side side : {Side::input, Side::output}) {
    bind_queues(unit, side);
    std::set<int> queues;
    for (const auto& [color, queue] : unit.resources.side(side).used) {
      Socket& socket = kernel.sockets[color];
      (side == Side::input ? socket.input : socket.output) = static_cast<QueueId>(queue);
      queues.insert(queue);
    }
    (side == Side::input ? kernel.budget.input_queues : kernel.budget.output_queues) =
        static_cast<int>(queues.size());
  }
}

}  // namespace weft::csl
