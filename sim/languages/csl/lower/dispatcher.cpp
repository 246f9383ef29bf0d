// The main thread of a CSL kernel. It waits for a task, runs it to its end, and waits again.
#include <algorithm>

#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

/// The ids that the vendor's library keeps for the host, and then any other.
constexpr std::array host_task_ids{27, 28, 30, 26, 25, 24, 23, 22, 21};

class Dispatcher {
 public:
  explicit Dispatcher(Unit& unit) : unit_(unit), resources_(unit.resources) {}

  void emit() {
    unit_.has_started = true;
    tasks().assign(max_tasks, {.entry = -1});
    reserve_mailbox();
    while (!resources_.at_start.empty()) {
      for (const auto& action : std::exchange(resources_.at_start, {})) action();
    }
    unit_.builder.bind(wait_);
    const std::size_t wait = unit_.builder.size();
    unit_.code().emit({.op = Op::next_task}, Purpose::resume);

    for (int index = 0; index < max_tasks; ++index) {
      if (resources_.tasks[index].binding && index != teardown_task) emit_task(index);
    }
    emit_host_task();
    emit_teardown_task();
    const std::int32_t control_entry = emit_control_tasks();
    compile_callees(unit_);
    unit_.builder.begin_function();
    emit_emptied_task();
    compile_callees(unit_);

    Bits startable = 0;
    for (int index = 0; index < max_tasks; ++index) describe(index, control_entry);
    hear_for_activated_tasks(control_entry);
    hear_own_control_wavelets(control_entry);
    for (int index = 0; index < max_tasks; ++index) {
      if (tasks()[index].entry >= 0 || tasks()[index].control_entry >= 0) startable |= 1U << index;
    }
    Instruction& next_task = unit_.builder.kernel.code[wait];
    if (startable == 0) {
      next_task.op = Op::end;
    } else {
      next_task.a = immediate(MachineType::u32, startable);
    }
  }

 private:
  std::vector<Task>& tasks() { return unit_.builder.kernel.tasks; }
  Value payload() const { return {unit_.types.u32, Computed{payload_}}; }

  /// Emits code that a task starts at, and returns where that is.
  std::int32_t entry_for(const Node& place, const std::function<void()>& body) {
    const Scoped at(unit_.at, &place);
    const auto entry = static_cast<std::int32_t>(unit_.builder.size());
    unit_.builder.bind(unit_.builder.label());
    unit_.builder.release(0);  // No task is under way while another starts.
    unit_.is_reachable = true;
    body();
    unit_.code().jump(wait_);
    return entry;
  }

  /// Emits `body` for when two values are equal. The task ends there.
  void when_equal(const Value& a, const Value& b, const std::function<void()>& body) {
    const Label other = unit_.builder.label();
    unit_.code().jump_if(false, operand_of(unit_, apply(unit_, Sign::equal, a, b)), other);
    body();
    unit_.code().jump(wait_);
    unit_.builder.bind(other);
    unit_.is_reachable = true;
  }

  /// The payload is shared out among the parameters, the lowest bits to the first.
  void run(Function function) {
    const Scoped at(unit_.at, function.declaration);
    const std::vector<Field>& parameters = function_value(unit_, function).type->fields;
    std::vector<Value> arguments;
    for (const Field& parameter : parameters) {
      const int bits = parameter.type->bit_size();
      const int half = static_cast<int>(arguments.size());
      if (parameters.size() > 2 || bits == 0 || bits > 32 / std::ssize(parameters)) {
        unit_.fail(Code{"csl-task"},
                   "a task takes the 32 bits of a wavelet, whole or as two halves");
      }
      const Value part =
          bits > 16
              ? payload()
              : Value{unit_.types.u16, Computed{direct(MachineType::u16, payload_.value + half)}};
      arguments.push_back(
          bit_cast(unit_, cast(unit_, part, unit_.types.integer(bits, false)), parameter.type));
    }
    expand(unit_, function, arguments);
  }

  void emit_task(int index) {
    const Function function = resources_.tasks[index].binding->function;
    const std::int32_t entry = entry_for(*function.declaration, [&] {
      const Label start = unit_.builder.label();
      unit_.builder.bind(start);
      if (!unit_.program.is_wse3()) shared_table_.emplace(index, start);
      run(function);
    });
    tasks()[index] = {function.declaration->text, function.declaration->span, entry};
  }

  void reserve_mailbox() {
    std::size_t most = 0;
    for (const auto& [function, exported] : resources_.calls)
      most = std::max(most, exported.parameters.size());
    unit_.builder.kernel.host.mailbox =
        unit_.builder.permanent(mailbox::arguments + 2 * static_cast<int>(most));
  }

  void launch(Function function) {
    const Scoped at(unit_.at, function.declaration);
    const std::int32_t box = unit_.builder.kernel.host.mailbox;
    const Value callee = function_value(unit_, function);
    std::vector<Value> arguments;
    for (std::int32_t next = box + mailbox::arguments; const Field& field : callee.type->fields) {
      arguments.push_back({field.type, Computed{direct(field.type->held(), next)}});
      next += 2;
    }
    const Value result = call(unit_, callee, arguments);
    if (result.type == unit_.types.void_) return;
    unit_.code().move(direct(result.type->held(), box + mailbox::result),
                      operand_of(unit_, result));
  }

  void emit_host_task() {
    if (resources_.calls.empty()) return;
    const auto* free =
        std::ranges::find_if(host_task_ids, [&](int id) { return !resources_.tasks[id].binding; });
    if (free == host_task_ids.end())
      unit_.fail(Code{"csl-task"}, "no task id is left for the host's commands");
    HostPort& host = unit_.builder.kernel.host;
    const Value number{unit_.types.u16,
                       Computed{direct(MachineType::u16, host.mailbox + mailbox::function)}};
    const Node& first = *resources_.calls[0].first.declaration;
    const std::int32_t entry = entry_for(first, [&] {
      for (const auto& call : resources_.calls) {
        Export& exported = host.exports.emplace_back(call.second);
        when_equal(number, unit_.word(exported.number), [&] {
          exported.entry = static_cast<std::int32_t>(unit_.builder.size());
          launch(call.first);
        });
      }
    });
    host.task = *free;
    tasks()[*free] = {"the host's commands", first.span, entry};
    // Or a task that activates itself would keep it out for ever.
    resources_.tasks[*free].urgent = true;
  }

  void set_bit(Operand bits, Operand place) {
    Builder& code = unit_.code();
    const Operand bit =
        code.compute(Op::shift_left, bits.type, {immediate(bits.type, 1), place}, Purpose::elided);
    code.emit({.op = Op::bit_or, .type = bits.type, .destination = bits, .a = bits, .b = bit});
  }

  void emit_teardown_task() {
    const std::optional<Resources::Binding>& own = resources_.tasks[teardown_task].binding;
    if (!own && resources_.teardown_handlers.empty()) return;
    const Function first = (own ? *own : resources_.teardown_handlers.begin()->second).function;
    const std::int32_t entry = entry_for(*first.declaration, [&] {
      set_bit(pending_teardowns(unit_), payload_);
      for (const auto& handler : resources_.teardown_handlers)
        when_equal(payload(), unit_.word(handler.first), [&] { run(handler.second.function); });
      if (own) run(own->function);
    });
    tasks()[teardown_task] = {.name = first.declaration->text,
                              .span = first.declaration->span,
                              .entry = entry,
                              .trigger = Task::Trigger::teardown,
                              .argument = payload_};
  }

  /// One entry serves the control wavelets of every color. One for an id without a task is dropped.
  std::int32_t emit_control_tasks() {
    return entry_for(*unit_.at, [&] {
      if (resources_.control_tasks.empty() && shared_table_.empty()) return;
      const Value high{unit_.types.u16, Computed{direct(MachineType::u16, payload_.value + 1)}};
      const Value id = apply(unit_, Sign::bit_and, high, unit_.word(0x3f));
      for (const auto& task : resources_.control_tasks)
        when_equal(id, unit_.word(task.first), [&] { run(task.second.function); });
      for (const auto& [index, start] : shared_table_) {
        const Value is_named = apply(unit_, Sign::equal, id, unit_.word(index));
        unit_.code().jump_if(true, operand_of(unit_, is_named), start);
      }
    });
  }

  void notice_if_emptied(Side side, int queue) {
    Resources::Channels& channels = resources_.side(side);
    const Value name{unit_.types.u16, Computed{name_of_queue(unit_, side, queue)}};
    when_equal(payload(), name, [&] {
      set_bit(flushed_queues(unit_, side), immediate(MachineType::u16, queue));
      const auto handler = channels.when_empty.find(queue);
      const std::optional<Resources::Binding>& own = resources_.tasks[teardown_task].binding;
      if (handler != channels.when_empty.end()) {
        run(handler->second.function);
      } else if (own) {
        run(own->function);
      }
    });
  }

  void emit_emptied_task() {
    if (std::ranges::none_of(resources_.sides, &Resources::Channels::is_flushed)) return;
    const std::int32_t entry = entry_for(*unit_.at, [&] {
      for (const Side side : {Side::input, Side::output}) {
        if (!resources_.side(side).is_flushed) continue;
        for (const auto& [queue, color] : resources_.side(side).bound)
          notice_if_emptied(side, queue);
      }
    });
    tasks()[emptied_task] = {.name = "the handler of flushed queues",
                             .span = unit_.at->span,
                             .entry = entry,
                             .trigger = Task::Trigger::emptied,
                             .argument = payload_};
  }

  /// The color whose wavelets start the task at this index, if any can.
  std::optional<int> color_of_task(int index) {
    if (!unit_.program.is_wse3())
      return index < unit_.program.machine.fabric.colors ? std::optional(index) : std::nullopt;
    const Resources::Channels& inputs = resources_.side(Side::input);
    for (const auto* colors : {&inputs.bound, &inputs.implied}) {
      if (colors->contains(index)) return colors->at(index).color;
    }
    return std::nullopt;
  }

  void describe(int index, std::int32_t control_entry) {
    const Resources::TaskState& state = resources_.tasks[index];
    Task& task = tasks()[index];
    const std::optional<int> color = color_of_task(index);
    const int colors = unit_.program.machine.fabric.colors;
    if (const int named = color.value_or(index); state.takes_data && named >= colors) {
      fail(Code{"csl-range"}, state.binding->span,
           "only the colors below {} bring wavelets, and that of `{}` is {}", colors, task.name,
           named);
    }
    if (state.takes_data && !color) {
      fail(Code{"csl-task"}, state.binding->span,
           "input queue {} has no color, so `{}` could never start; `@initialize_queue` gives it "
           "one",
           index, task.name);
    }
    const bool only_control = !state.binding && state.is_unblocked && color && color < colors &&
                              !resources_.control_tasks.empty() && task.entry < 0;
    task.active = state.active;
    task.urgent = state.urgent;
    task.blocked = state.blocked.value_or(only_control);
    if (task.name.empty()) task.name = std::to_string(index);
    if (!task.span) task.span = unit_.at->span;
    if (only_control || (state.takes_data && !state.is_activated))
      start_on_wavelets(task, *color, unit_.program.is_wse3() ? index : 0, control_entry);
  }

  void start_on_wavelets(Task& task, int color, int queue, std::int32_t control_entry) {
    task.trigger = Task::Trigger::wavelet;
    task.socket = color;
    task.argument = payload_;
    task.control_entry = control_entry;
    use_color(unit_, Side::input, color, queue);
  }

  /// A task of the machine has one trigger, so one that needs two takes an index that is to spare.
  Task* spare_task() {
    const auto spare = std::find_if(tasks().rbegin(), tasks().rend(), [](const Task& task) {
      return task.entry < 0 && task.control_entry < 0;
    });
    return spare == tasks().rend() ? nullptr : &*spare;
  }

  /// Early releases may activate a task that takes wavelets too.
  void hear_for_activated_tasks(std::int32_t control_entry) {
    for (int index = 0; index < max_tasks; ++index) {
      const Resources::TaskState& state = resources_.tasks[index];
      Task* spare = state.takes_data && state.is_activated ? spare_task() : nullptr;
      if (spare == nullptr) continue;
      const Task& own = tasks()[index];
      *spare = {own.name, own.span, own.entry};
      start_on_wavelets(*spare, *color_of_task(index), unit_.program.is_wse3() ? index : 0,
                        control_entry);
    }
  }

  /// On wse2 a local task unblocks the color of its id, on which a PE may then send itself control
  /// wavelets.
  void hear_own_control_wavelets(std::int32_t control_entry) {
    if (unit_.program.is_wse3() || resources_.control_tasks.empty()) return;
    for (const auto& [color, queue] : resources_.side(Side::output).used) {
      const Resources::TaskState& state = resources_.tasks[color];
      if (!state.binding || state.takes_data) continue;
      if (Task* spare = spare_task()) start_on_wavelets(*spare, color, 0, control_entry);
    }
  }

  Unit& unit_;
  Resources& resources_;
  /// wse2 has one table for all tasks, so there a control wavelet can name these too.
  std::map<int, Label> shared_table_;
  Label wait_ = unit_.builder.label();
  Operand payload_ = direct(MachineType::u32, unit_.builder.permanent(2));
};

}  // namespace

void emit_dispatcher(Unit& unit) { Dispatcher(unit).emit(); }

}  // namespace weft::csl
