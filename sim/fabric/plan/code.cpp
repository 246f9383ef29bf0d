#include "fabric/plan/code.hpp"

#include <algorithm>
#include <utility>

#include "fabric/core/operation_rule.hpp"
#include "fabric/plan/tallies.hpp"
#include "fabric/queue.hpp"
#include "image/registers.hpp"

namespace weft::fabric {
namespace {

using Form = Decoded::Form;

/// Sets Decoded::row_operand too.
Form row_form(Decoded& decoded) {
  const auto& [to, a, b] = std::tie(decoded.destination, decoded.a, decoded.b);
  const VectorLoop& loop = *decoded.loop;
  const bool wide = std::ranges::all_of(std::array{decoded.type, to.type, a.type, b.type},
                                        [](Type type) { return words_of(type) == 2; });
  const bool one_row = loop.ranges.size() == 1 && loop.row_cycles == 0 &&
                       loop.ranges[0].high.kind != Operand::Kind::none;
  if (!wide || !one_row || decoded.contested) return Form::channel_vector;

  if (decoded.op == Op::move) {
    decoded.row_operand = is_socket(to) ? 1 : 0;
    if (is_socket(to) && in_storage(a)) return Form::send_row;
    if (in_storage(to) && is_socket(a)) return Form::receive_row;
  } else if (decoded.op == Op::add && decoded.type == Type::f32 && is_socket(a) != is_socket(b)) {
    const Operand& own = is_socket(a) ? b : a;
    decoded.row_operand = is_socket(a) ? 2 : 1;
    if (is_socket(to) && in_storage(own)) return Form::relay_row;
    if (in_storage(to) && in_storage(own)) return Form::add_row;
  }
  return Form::channel_vector;
}

Form general_form(const Decoded& decoded) {
  const bool has_channel = decoded.transfers();
  if (decoded.vector >= 0) return has_channel ? Form::channel_vector : Form::memory_vector;
  if (has_channel) return decoded.has_descriptors ? Form::described : Form::transfer;
  switch (decoded.op) {
    case Op::spend: return Form::spend;
    case Op::jump: return Form::jump;
    case Op::jump_if_zero: return Form::jump_if_zero;
    case Op::enter_range: return Form::enter_range;
    case Op::step_range: return Form::step_range;
    case Op::fork:
    case Op::spawn: return Form::launch;
    case Op::join: return Form::join;
    case Op::end: return Form::end;
    case Op::next_task: return Form::next_task;
    case Op::read_queue: return Form::read_queue;
    case Op::run_operation: return Form::operation;
    case Op::read_register:
    case Op::write_register: return Form::registers;
    default: return Form::other;
  }
}

FixedVector fix(const Decoded& decoded, const Kernel& kernel, const MachineSpec& machine) {
  FixedVector fixed{resolve(decoded, Frame{nullptr, kernel}, machine.core.banks)};
  const LoopNest& nest = fixed.nest;
  if (decoded.form != Form::memory_vector || !runs_as_block(decoded, nest) || nest.endless ||
      nest.depth > 2) {
    return fixed;
  }
  const std::int64_t rows = nest.depth > 1 ? nest.extent(1) : 1;
  if (rows >= never || nest.extent(0) >= never / rows) return fixed;
  fixed.whole.emplace(decoded, nest, nest.low, nest.extent(0), rows);
  fixed.cycles = decoded.cycles + rows * row_cycles(*decoded.loop, nest);
  return fixed;
}

/// Its operands all stand for storage, since a Block is told where each lies.
std::unique_ptr<const Instruction> element_of(const VectorOperation& operation) {
  const Op op = operation.op;
  const Type type = source_type(op, operation.type);
  if (operation.drops_data || divides_by_zero(op, operation.type, 0) ||
      needs_conversion(result_type(op, operation.type), operation.destination.type))
    return nullptr;
  Instruction element{.op = op, .type = operation.type};
  const std::array operands{&element.destination, &element.a, &element.b, &element.c};
  for (int i = 0; i <= source_count(op); ++i) {
    const VectorOperand& operand = operation.operand(i);
    const bool is_latched = operand.descriptor_words == 0;
    if (i > 0 && !is_latched &&
        (needs_conversion(operand.type, type) || words_of(operand.type) != words_of(type)))
      return nullptr;
    *operands[i] = {Operand::Kind::direct, i == 0 ? operand.type : type};
  }
  // Any 32 bits can be moved in the lanes of floats.
  if (op == Op::move && words_of(type) == 2) element.type = Type::f32;
  return std::make_unique<Instruction>(element);
}

std::optional<Register::Kind> id_at(const Operand& element, const Kernel& kernel,
                                    const MachineSpec& machine) {
  const Access& access = kernel.accesses[element.value];
  if (access.base.kind != Operand::Kind::immediate || !access.subscripts.empty() ||
      element.type != Type::u16)
    return std::nullopt;
  const std::optional<Register> found = register_at(machine, access.base.value + access.offset);
  return found && found->kind <= Register::Kind::row_id ? std::optional(found->kind) : std::nullopt;
}

/// Every fast path of an instruction is chosen here.
void specialise(Decoded& decoded, const Kernel& kernel, const MachineSpec& machine) {
  if (decoded.form == Form::other && is_arithmetic(decoded.op)) {
    decoded.form = Form::routine;
    decoded.routine = scalar_routine(decoded);
  }
  if (decoded.form == Form::operation) {
    decoded.element = element_of(kernel.operations[decoded.target]);
    decoded.fixed_operation = fix_operation(decoded, kernel, machine);
  }
  if (decoded.op == Op::read_register) decoded.id = id_at(decoded.a, kernel, machine);
  if (decoded.loop == nullptr) return;
  decoded.may_walk = true;
  if (decoded.form == Form::channel_vector) decoded.form = row_form(decoded);
  if (has_fixed_nest(decoded, kernel)) {
    decoded.fixed = std::make_unique<FixedVector>(fix(decoded, kernel, machine));
  }
}

/// None for an operand that is no channel, or a descriptor that does not name one.
Operand channel_behind(const Operand& operand, const Frame& frame,
                       std::optional<QueueId> Socket::*queue) {
  if (operand.kind != Operand::Kind::descriptor) return operand.is_channel() ? operand : Operand{};
  const DescriptorShape* shape = frame.shape_of(operand.value);
  if (shape == nullptr) return {};
  const Operand& named = shape->channel;
  if (is_socket(named) && !(frame.kernel().sockets[named.value].*queue)) return {};
  return {named.kind, operand.type, named.value};
}

void note_tasks_and_latches(DecodedKernel& code) {
  const Kernel& kernel = *code.kernel;
  for (int index = 0; const Task& task : kernel.tasks) {
    (task.trigger == Task::Trigger::activation ? code.activated_tasks : code.queued_tasks) |=
        std::uint32_t{task.can_start()} << index++;
  }
  code.has_task_bits = std::ranges::any_of(kernel.code, [](const Instruction& instruction) {
    return instruction.op >= Op::next_task && instruction.op <= Op::run_operation;
  });
  for (const VectorOperation& operation : kernel.operations) {
    code.latch_bytes =
        std::max<std::uint32_t>(code.latch_bytes, Latch::bytes(operation.long_descriptors()));
  }
}

}  // namespace

Channels channels_of(const Latch& latch, const Kernel& kernel) {
  Channels channels;
  for (int i = 0; i < std::ssize(latch.courses); ++i) {
    if (!latch.courses[i].is_channel()) continue;
    (i == 0 ? channels.destination : channels.sources[channels.source_count++]) =
        channel_of(latch.courses[i], kernel);
  }
  return channels;
}

Channels channels_of(const Instruction& instruction, const Frame& frame) {
  Channels channels{.destination = channel_behind(instruction.destination, frame, &Socket::output)};
  for (const Operand& source : instruction.sources()) {
    const Operand channel = channel_behind(source, frame, &Socket::input);
    if (channel.is_channel()) channels.sources[channels.source_count++] = channel;
  }
  return channels;
}

DecodedKernel decode(const Kernel& kernel, const MachineSpec& machine, bool shares_inputs,
                     bool fast_paths) {
  std::uint32_t first_tally = 0;
  DecodedKernel code{.kernel = &kernel};
  note_tasks_and_latches(code);
  const bool forks = kernel.threads > std::ssize(kernel.thread_entries) + 1;
  code.instructions.reserve(kernel.code.size());
  for (const Instruction& instruction : kernel.code) {
    Decoded& decoded = code.instructions.emplace_back(Decoded{instruction});
    decoded.tally = std::exchange(first_tally, first_tally + tallies_of(instruction));
    decoded.has_descriptors = instruction.is_described();
    if (!decoded.has_descriptors) decoded.channels = channels_of(instruction, {nullptr, kernel});
    decoded.form = general_form(decoded);
    // Which queue a descriptor or a task will use is known only in the run.
    const bool may_read_any = decoded.has_descriptors || decoded.form == Form::next_task;
    decoded.contested |= (shares_inputs && (may_read_any || decoded.channels.source_count > 0)) ||
                         (forks && decoded.has_descriptors);
    if (decoded.form == Form::registers) {
      const Operand& element = decoded.op == Op::read_register ? decoded.a : decoded.destination;
      decoded.configures = reaches_configuration(kernel, element, machine);
    }
    decoded.free = instruction.vector < 0 && instruction.cycles == 0;
    if (instruction.vector >= 0) decoded.loop = &kernel.vectors[instruction.vector];
    if (fast_paths) specialise(decoded, kernel, machine);
  }
  return code;
}

}  // namespace weft::fabric
