#include "image/verifier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "machine/keys.hpp"

namespace weft {
namespace {

using Kind = Operand::Kind;

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

/// Runs the check on each item, and adds the item's place to a rule that it finds broken.
template <class Item, class Check>
void verify_each(const std::vector<Item>& items, std::string_view noun, Check check) {
  for (int i = 0; i < std::ssize(items); ++i) {
    try {
      check(items[i], i);
    } catch (const std::logic_error& broken) {
      throw std::logic_error(fmt::format("{} {}: {}", noun, i, broken.what()));
    }
  }
}

template <class Item>
const Item& entry(const std::vector<Item>& table, std::int64_t index) {
  require(index >= 0 && index < std::ssize(table), "an index lies within its table");
  return table[index];
}

bool is_plain(const Operand& operand) {
  return operand.kind == Kind::immediate || operand.kind == Kind::direct;
}

void verify_storage(const Kernel& kernel, std::int64_t address, Type type, std::int64_t count = 1) {
  require(address >= -std::ssize(kernel.registers) &&
              address + count * words_of(type) <= std::ssize(kernel.memory),
          "a fixed address lies in the registers or the memory");
  require(address % words_of(type) == 0, "a value is aligned to its size");
}

void verify_operand(const Kernel& kernel, const Operand& operand);

void verify_access(const Kernel& kernel, const Access& access) {
  require(is_plain(access.base), "an array's base is immediate or direct");
  verify_operand(kernel, access.base);
  for (const Subscript& subscript : access.subscripts) {
    for (const Term& term : subscript.terms) {
      for (const Operand* factor : {&term.first, &term.second}) {
        if (factor == &term.second && factor->kind == Kind::none) continue;
        require(factor->kind == Kind::direct && is_integer(factor->type),
                "a term's factors are direct integers");
        verify_operand(kernel, *factor);
      }
    }
  }
}

void verify_operand(const Kernel& kernel, const Operand& operand) {
  const auto bits = static_cast<Bits>(operand.value);
  switch (operand.kind) {
    case Kind::none: return require(bits == 0, "an absent operand reads as 0");
    case Kind::immediate:
      return require(wrap(operand.type, bits) == bits, "an immediate is in its held form");
    case Kind::direct: return verify_storage(kernel, operand.value, operand.type);
    case Kind::element: return verify_access(kernel, entry(kernel.accesses, operand.value));
    case Kind::socket: entry(kernel.sockets, operand.value); return;
    case Kind::descriptor: return verify_storage(kernel, operand.value, Type::u32, 2);
    case Kind::fifo: break;
  }
  const Fifo& fifo = entry(kernel.fifos, operand.value);
  require(fifo.capacity > 0, "a FIFO has room for a value");
  verify_storage(kernel, fifo.address, fifo.type, fifo.capacity);
  verify_storage(kernel, fifo.counters, Type::i32, 2);
}

void verify_channels(const Kernel& kernel, const Instruction& instruction) {
  std::set<std::pair<Kind, std::int32_t>> read;
  for (const Operand& source : instruction.sources()) {
    if (!source.is_channel() || source.kind == Kind::descriptor) continue;
    require(read.emplace(source.kind, source.value).second, "each source is a different channel");
    require(source.kind == Kind::fifo || kernel.sockets[source.value].input.has_value(),
            "a socket that is read has an input queue");
  }
  const Operand& to = instruction.destination;
  const bool controls = instruction.op == Op::flip || instruction.op == Op::send_control;
  require(!controls || to.kind == Kind::socket, "a control wavelet or a flip goes to a socket");
  if (to.kind == Kind::socket) {
    const Socket& socket = kernel.sockets[to.value];
    require(instruction.op == Op::flip ? socket.flipped : socket.output.has_value(),
            "a socket that is written has an output queue, or is marked as flipped");
  }
  const std::size_t allowed = instruction.op == Op::move || controls ? 1 : 0;
  require(instruction.vector >= 0 ||
              read.size() + (to.is_channel() && to.kind != Kind::descriptor ? 1 : 0) <= allowed,
          "scalar code uses one channel at a time, and does no arithmetic on it");
  require(!instruction.is_described() || is_arithmetic(instruction.op),
          "only arithmetic uses descriptors");
}

void verify_type(Op op, Type type) {
  const bool needs_integer =
      is_bitwise(op) || counts_bits(op) || op == Op::to_float || op == Op::to_integer;
  require((is_float(type) ? !needs_integer : !is_float_function(op)) &&
              (op != Op::widen || type == Type::f32) && (op != Op::narrow || type == Type::f16),
          "the operation exists for its type");
}

void verify_arithmetic(const Instruction& instruction) {
  const Op op = instruction.op;
  const Kind to = instruction.destination.kind;
  require(to != Kind::none && to != Kind::immediate, "arithmetic has a place for its result");
  for (int i = 0; const Operand& source : instruction.sources()) {
    require((source.kind != Kind::none) == (i++ < source_count(op)),
            "arithmetic has as many sources as its operation takes");
  }
  verify_type(op, instruction.type);
}

void verify_vector(const Kernel& kernel, const Instruction& instruction) {
  const VectorLoop& loop = entry(kernel.vectors, instruction.vector);
  require(is_arithmetic(instruction.op), "only arithmetic is repeated over ranges");
  require(!loop.ranges.empty() && loop.ranges.size() <= max_vector_ranges,
          "a vector instruction has from one to four ranges");
  require(loop.group > 0 && loop.group_cycles > 0, "a group has elements, and takes time");
  if (const std::optional<BankClash>& clash = loop.clash) {
    const auto operands = instruction.operands();
    require(std::max(clash->first, clash->second) < operands.size() && clash->group_cycles > 0 &&
                operands[clash->first].kind == Kind::element &&
                operands[clash->second].kind == Kind::element,
            "a clash is between two elements, and takes time");
  }
  for (const auto& [index, low, high] : loop.ranges) {
    require(index.kind == Kind::direct && index.type == Type::i32, "an index is a direct i32");
    require(is_plain(low) && (is_plain(high) || high.kind == Kind::none),
            "a bound is immediate or direct");
    require(high.kind != Kind::none || loop.ranges.size() == 1, "an endless range stands alone");
    for (const Operand& operand : {index, low, high}) verify_operand(kernel, operand);
    for (const Operand& operand : instruction.operands()) {
      if (operand.kind != Kind::element) continue;
      for (const Subscript& subscript : kernel.accesses[operand.value].subscripts) {
        require(std::ranges::count(subscript.terms, index, &Term::second) == 0,
                "only a term's first factor is the index of a range");
      }
    }
  }
}

/// Only the instruction before it leads to a `run_operation`.
void verify_target(const Kernel& kernel, std::int32_t target) {
  require(entry(kernel.code, target).op != Op::run_operation, "nothing jumps into an operation");
}

void verify_pairing(const Kernel& kernel, const Instruction& instruction, int at) {
  entry(kernel.operations, instruction.target);
  const bool begins = instruction.op == Op::begin_operation;
  const Instruction& other = entry(kernel.code, begins ? at + 1 : at - 1);
  require(other.op == (begins ? Op::run_operation : Op::begin_operation) &&
              other.target == instruction.target,
          "an operation is begun and then run");
}

void verify_instruction(const Kernel& kernel, const Instruction& instruction, int at) {
  const Op op = instruction.op;
  for (const Operand& operand : instruction.operands()) verify_operand(kernel, operand);
  verify_channels(kernel, instruction);
  if (is_arithmetic(op)) verify_arithmetic(instruction);
  if (instruction.vector >= 0) return verify_vector(kernel, instruction);

  if (has_code_target(op)) verify_target(kernel, instruction.target);
  if (op == Op::begin_operation || op == Op::run_operation) verify_pairing(kernel, instruction, at);
  require(op != Op::read_queue || instruction.destination.kind == Kind::direct,
          "what a queue holds is read into a direct operand");
  if (op == Op::print || op == Op::assert_nonzero) entry(kernel.messages, instruction.target);
  if (op == Op::begin_phase || op == Op::end_phase) {
    entry(kernel.phases, instruction.target);
    require(instruction.a.kind == Kind::direct && instruction.a.value + clock_words <= 0,
            "a phase keeps its clock in registers");
  }
  if (op == Op::next_task) {
    const auto tasks = static_cast<Bits>(instruction.a.value);
    require(instruction.a.kind == Kind::immediate, "the tasks to wait for are fixed");
    entry(kernel.tasks, static_cast<int>(std::bit_width(tasks)) - 1);
  }
  if (op == Op::read_register || op == Op::write_register) {
    const Operand& element = op == Op::read_register ? instruction.a : instruction.destination;
    require(element.kind == Kind::element &&
                kernel.accesses[element.value].base.kind == Kind::immediate,
            "a register is an element of an array that never moves");
  }
  // A free instruction takes no turn, so it can neither wait nor be part of a loop without end.
  const bool waits = instruction.transfers() || op == Op::fork || op == Op::spawn ||
                     op == Op::join || (op >= Op::next_task && op <= Op::run_operation) ||
                     op == Op::write_register;
  const bool loops = op == Op::jump_through || (has_code_target(op) && instruction.target <= at);
  require(instruction.cycles >= (waits || loops ? 1 : 0), "what waits or jumps back takes time");
  require(instruction.jump_cycles == 0 ||
              (instruction.cycles > 0 && instruction.cycles + instruction.jump_cycles > 0),
          "a jump is free either way or neither way");
  require(op != Op::end || instruction.cycles == 0, "the end of a thread is free");
}

void verify_shape(const Kernel& kernel, const DescriptorShape& shape) {
  if (shape.channel.kind != Kind::none) {
    require(shape.channel.is_channel() && shape.channel.kind != Kind::descriptor,
            "a descriptor names a socket, a FIFO or memory");
    return verify_operand(kernel, shape.channel);
  }
  require(!shape.levels.empty() && shape.levels.size() <= max_vector_ranges,
          "a walk has from one to four levels");
  require(std::ranges::min(shape.levels, {}, &DescriptorShape::Level::extent).extent > 0,
          "each level of a walk has elements");
}

void verify_vector_operand(const Kernel& kernel, const VectorOperand& operand, bool is_needed) {
  const bool is_scalar = operand.scalar.kind != Kind::none;
  require((is_scalar ? 1 : 0) + (operand.descriptor_words != 0 ? 1 : 0) == (is_needed ? 1 : 0),
          "each operand that it takes is either a scalar or a descriptor");
  if (operand.descriptor_words == 0) return;
  require(operand.descriptor_words == vector_descriptor::short_words ||
              operand.descriptor_words == vector_descriptor::long_words,
          "a descriptor is short or long");
  verify_storage(kernel, operand.descriptor, Type::u16, operand.descriptor_words);
}

void verify_operation(const Kernel& kernel, const VectorOperation& operation) {
  require(is_arithmetic(operation.op), "an operation is arithmetic");
  verify_type(operation.op, operation.type);
  require(operation.operand(operation.drops_data ? 1 : 0).descriptor_words != 0,
          "a destination is a descriptor, as is a source whose data is dropped");
  for (int i = 0; i <= std::ssize(operation.sources); ++i) {
    verify_vector_operand(kernel, operation.operand(i),
                          operation.drops_data ? i == 1 : i <= source_count(operation.op));
  }
  for (const Operand& plain : {operation.sources[0].scalar, operation.sources[1].scalar,
                               operation.sources[2].scalar, operation.index, operation.microthread,
                               operation.on_end, operation.on_control, operation.outcome}) {
    require(plain.kind == Kind::none || is_plain(plain), "a scalar is immediate or direct");
    verify_operand(kernel, plain);
  }
  require(operation.group > 0 && operation.group_cycles > 0 && operation.channel_group > 0,
          "a group has elements, and takes time");
}

void verify_operations(const Kernel& kernel) {
  if (kernel.operations.empty()) return;
  require(kernel.first_microthread > 0 && kernel.first_microthread <= kernel.threads,
          "the latches are reserved");
  verify_storage(kernel, kernel.latches, Type::raw, kernel.threads * latch_words / 2);
  verify_storage(kernel, kernel.queue_colors, Type::u16, 2 * max_queues);
  verify_each(kernel.operations, "operation", [&](const VectorOperation& operation, int /*at*/) {
    verify_operation(kernel, operation);
  });
  verify_each(kernel.vector_fifos, "vector FIFO", [&](const VectorFifo& fifo, int /*at*/) {
    verify_operand(kernel, {Kind::fifo, Type::u16, fifo.fifo});
    require(kernel.fifos[fifo.fifo].type == Type::u16, "it holds words");
    verify_storage(kernel, fifo.lengths, Type::u16, 2);
  });
}

void verify_task(const Kernel& kernel, const Task& task) {
  for (const std::int32_t start : {task.entry, task.control_entry}) {
    if (start != -1) verify_target(kernel, start);
  }
  if (!task.can_start()) return;
  require(task.trigger != Task::Trigger::wavelet || entry(kernel.sockets, task.socket).input,
          "a socket that starts a task has an input queue");
  require(task.argument.kind == Kind::none || task.argument.kind == Kind::direct,
          "a task's argument is direct");
  verify_operand(kernel, task.argument);
}

void verify_kind(const Image& image, const TileKind& kind) {
  const FabricSpec& fabric = image.machine.fabric;
  int next_color = 0;
  for (const Route& route : kind.routes) {
    require(number(route.color) >= next_color && number(route.color) < fabric.colors,
            "routes are of the machine's colors, in order");
    next_color = number(route.color) + 1;
    require(std::ssize(route.positions) <= fabric.switch_positions, "a route fits its switch");
    entry(route.positions, route.start);
  }
  ColorSet filtered = 0;
  for (const auto& [color, counter] : kind.filters) {
    require(!has_color(std::exchange(filtered, filtered | color_bit(color)), color),
            "a color has one filter");
    require(counter.start >= 0 && counter.start <= counter.limit,
            "a count starts within its limit");
  }
  for (const Route& route : kind.routes) {
    require(!has_color(kind.packet_colors, route.color), "a color of packets has no route");
  }
  const auto sockets = kind.kernel < 0 ? 0 : entry(image.kernels, kind.kernel).sockets.size();
  require(kind.socket_colors.size() == sockets, "each socket has a color");
}

}  // namespace

void verify(const Kernel& kernel, const MachineSpec& machine) {
  require(!kernel.code.empty() && kernel.code.back().op == Op::end, "the code closes with `end`");
  require(kernel.registers.size() % 2 == 0, "the registers are an even number of words");
  require(std::ssize(kernel.memory) <= machine.core.memory_words, "the memory fits a PE");
  require(kernel.threads >= 1 && kernel.threads <= max_threads, "the threads fit a PE");
  require(std::set(kernel.phases.begin(), kernel.phases.end()).size() == kernel.phases.size(),
          "phases have distinct names");
  std::set<QueueId> inputs;
  std::set<QueueId> outputs;
  verify_each(kernel.sockets, "socket", [&](const Socket& socket, int /*at*/) {
    if (socket.input) entry(machine.core.input_queues, number(*socket.input));
    if (socket.output) entry(machine.core.output_queues, number(*socket.output));
    if (!kernel.operations.empty() || kernel.queue_colors != 0) return;  // They give only depths.
    require((!socket.input || inputs.insert(*socket.input).second) &&
                (!socket.output || outputs.insert(*socket.output).second),
            "a queue serves one socket");
  });
  require(kernel.tasks.size() <= max_tasks && kernel.shapes.size() <= max_shapes,
          "the tasks and the shapes can be numbered");
  require(std::ssize(kernel.thread_entries) < kernel.threads, "the first threads are counted");
  for (const std::int32_t start : kernel.thread_entries) verify_target(kernel, start);
  for (const std::int32_t target : kernel.jump_table) {
    if (target != -1) verify_target(kernel, target);
  }
  verify_operations(kernel);
  for (const SocketFilter& filter : kernel.filters) entry(kernel.sockets, filter.socket);
  verify_each(kernel.shapes, "shape",
              [&](const DescriptorShape& shape, int /*at*/) { verify_shape(kernel, shape); });
  verify_each(kernel.tasks, "task",
              [&](const Task& task, int /*at*/) { verify_task(kernel, task); });
  verify_each(kernel.messages, "message", [&](const Message& message, int /*at*/) {
    for (const Message::Part& part : message.parts) {
      require(!part.value.is_channel(), "a message reads no channel");
      verify_operand(kernel, part.value);
    }
  });
  verify_each(kernel.code, "instruction", [&](const Instruction& instruction, int at) {
    verify_instruction(kernel, instruction, at);
  });
}

void verify(const Image& image) {
  require(!image.kinds.empty() && image.kinds[0].routes.empty() && image.kinds[0].kernel < 0,
          "the first kind of tile is the idle one");
  for (const std::uint32_t kind : image.kind_of.cells) entry(image.kinds, kind);
  verify_each(image.kinds, "kind of tile",
              [&](const TileKind& kind, int /*at*/) { verify_kind(image, kind); });
  verify_each(image.kernels, "kernel",
              [&](const Kernel& kernel, int /*at*/) { verify(kernel, image.machine); });
}

}  // namespace weft
