// The builtins for ids, tasks and queues.
#include <algorithm>

#include "image/vector_operation.hpp"
#include "languages/csl/builtins/builtins.hpp"
#include "languages/csl/builtins/settings.hpp"
#include "languages/csl/evaluate/conversions.hpp"
#include "languages/csl/evaluate/operators.hpp"
#include "languages/csl/lower/storage.hpp"

namespace weft::csl {
namespace {

constexpr int control_task_ids = 64;
constexpr int first_local_task_of_wse3 = 8;

Value id_of(const Use& use, const Type* type, std::size_t count, int least = 0) {
  Unit& unit = use.unit;
  Value number = use.value(0, unit.types.u16);
  if (number.type == type) return number;
  if (!number.type->is_integer()) unit.expected("an integer", number);
  if (!number.is_known()) return as_word(unit, number).as(type);
  if (number.integer() < least || number.integer() >= count) {
    unit.fail(Code{"csl-range"}, "on {}, a `{}` is from {} to {}, not {}",
              unit.program.is_wse3() ? "wse3" : "wse2", type->name, least, count - 1,
              number.integer());
  }
  return number.as(type);
}

/// Early releases give the ids of tasks as colors too, and mark an unused color with a high number.
Value get_color(const Use& use) {
  Value color = id_of(use, use.unit.types.color, 256);
  if (!color.is_known()) use.unit.resources.colors_in_the_run = ~ColorSet{0};
  return color;
}

Value get_local_task_id(const Use& use) {
  const int least = use.unit.program.is_wse3() ? first_local_task_of_wse3 : 0;
  return id_of(use, use.unit.types.local_task, emptied_task, least);
}

Value get_data_task_id(const Use& use) {
  const Types& types = use.unit.types;
  return use.as(0, use.unit.program.is_wse3() ? types.input_queue : types.color)
      .as(types.data_task);
}

const CoreSpec& core_of(const Use& use) { return use.unit.program.machine.core; }

void bind(const Use& use, std::optional<Resources::Binding>& slot, Function function, int id) {
  use.require_start();
  if (slot) {
    throw Error(
        use.unit.placed(error(Code{"csl-task"}, use.node.span, "the id {} is bound to `{}` already",
                              id, slot->function.declaration->text)
                            .with_note("that is done here", slot->span)));
  }
  slot = {function, use.node.span};
}

void bind_in(const Use& use, std::map<int, Resources::Binding>& table, int id) {
  std::optional<Resources::Binding> slot;
  if (table.contains(id)) slot = table.at(id);
  bind(use, slot, use.function(0), id);
  table.emplace(id, *slot);
}

Value bind_task(const Use& use, int id, bool takes_data) {
  Unit& unit = use.unit;
  const Function task = use.function(0);
  if (id >= emptied_task) unit.fail(Code{"csl-range"}, "{} is no id for such a task", id);
  if (!takes_data && !function_value(unit, task).type->fields.empty())
    unit.fail(Code{"csl-task"}, "a local task takes no arguments");
  Resources::TaskState& state = unit.resources.tasks[id];
  bind(use, state.binding, task, id);
  state.takes_data = takes_data;
  return unit.none();
}

Value bind_control_task(const Use& use) {
  bind_in(use, use.unit.resources.control_tasks, use.handle(1, use.unit.types.control_task));
  return use.unit.none();
}

/// Early releases have one builtin for all three sorts of task, and a color for every id.
Value bind_any_task(const Use& use) {
  const int id = use.handle(1, use.unit.types.color);
  const bool has_parameters = !function_value(use.unit, use.function(0)).type->fields.empty();
  if (id < max_tasks) return bind_task(use, id, has_parameters);
  bind_in(use, use.unit.resources.control_tasks, id % control_task_ids);
  return use.unit.none();
}

void note_change(Unit& unit, Op op, const Value& index) {
  if (!index.is_known() || index.integer() >= max_tasks) return;
  Resources::TaskState& state = unit.resources.tasks[static_cast<int>(index.integer())];
  state.is_activated |= op == Op::activate;
  state.is_unblocked |= op == Op::unblock;
}

void change_at_start(Unit& unit, Op op, int index) {
  if (index >= max_tasks) {
    std::uint32_t& blocked = unit.builder.kernel.blocked_microthreads;
    const std::uint32_t bit = 1U << (index - max_tasks);
    blocked = op == Op::block ? blocked | bit : blocked & ~bit;
  } else if (op == Op::activate) {
    unit.resources.tasks[index].active = true;
  } else {
    unit.resources.tasks[index].blocked = op == Op::block;
  }
}

template <Op op>
Value change_task(const Use& use) {
  Unit& unit = use.unit;
  const Value task = use.value(0);
  if (op == Op::activate && task.type == unit.types.microthread) unit.expected("a task's id", task);
  now_or_at_start(unit, [&unit, task, is_initial = unit.is_comptime] {
    const Value index = task_index(unit, task);
    note_change(unit, op, index);
    if (is_initial && !index.is_known())
      unit.fail(Code{"csl-comptime"}, "this must be known at compile time");
    if (is_initial) return change_at_start(unit, op, static_cast<int>(index.integer()));
    unit.code().emit({.op = op, .a = operand_of(unit, index)});
  });
  return unit.none();
}

Value initialize_queue(const Use& use) {
  Unit& unit = use.unit;
  use.require_start();
  const auto [side, queue] = use.queue(0);
  Resources::Channels& channels = unit.resources.side(side);
  const Settings settings(unit, use.record(1));
  settings.allow({"color", "priority", "ctrl_table_id", "dense_mode"});
  if (settings.integer("ctrl_table_id", 7).value_or(0) != 0)
    unit.fail(Code{"csl-unsupported"}, "several tables of control tasks are not supported");
  const std::optional<Value> color = settings.get("color");
  if (!color) return unit.none();
  const Resources::QueueColor given{
      static_cast<int>(coerce(unit, *color, unit.types.color).integer()), unit.site()};
  const auto [first, is_new] = channels.bound.try_emplace(queue, given);
  if (is_new || first->second.color == given.color) return unit.none();
  throw Error(unit.placed(error(Code{"csl-task"}, use.node.span,
                                "this queue is bound to color {} already", first->second.color)
                              .with_note("that is done here", first->second.span)));
}

Value queue_flush(const Use& use) {
  Unit& unit = use.unit;
  const auto [side, queue] = use.queue(0);
  unit.resources.side(side).is_flushed = true;
  const Operand name = name_of_queue(unit, side, queue);
  unit.code().emit({.op = Op::watch_queue, .a = name});
  return unit.none();
}

Value set_empty_queue_handler(const Use& use) {
  const auto [side, queue] = use.queue(1);
  bind_in(use, use.unit.resources.side(side).when_empty, queue);
  return use.unit.none();
}

Value set_teardown_handler(const Use& use) {
  bind_in(use, use.unit.resources.teardown_handlers, use.handle(1, use.unit.types.color));
  return use.unit.none();
}

/// The host's commands reach a PE without a color, and control tasks have a table of their own
/// anyway.
Value needless(const Use& use) {
  use.require_start();
  return use.unit.none();
}

constexpr auto of_tasks = std::to_array<Builtin>({
    {"@get_color", 1, 1, get_color},
    {"@get_local_task_id", 1, 1, get_local_task_id},
    {"@get_data_task_id", 1, 1, get_data_task_id},
    {"@get_control_task_id", 1, 1,
     [](const Use& use) { return id_of(use, use.unit.types.control_task, control_task_ids); }},
    {"@get_input_queue", 1, 1,
     [](const Use& use) {
       return id_of(use, use.unit.types.input_queue, core_of(use).input_queues.size());
     }},
    {"@get_output_queue", 1, 1,
     [](const Use& use) {
       return id_of(use, use.unit.types.output_queue, core_of(use).output_queues.size());
     }},
    {"@get_ut_id", 1, 1,
     [](const Use& use) {
       return id_of(use, use.unit.types.microthread, core_of(use).microthreads);
     }},

    {"@bind_local_task", 2, 2,
     [](const Use& use) {
       return bind_task(use, use.handle(1, use.unit.types.local_task), false);
     }},
    {"@bind_data_task", 2, 2,
     [](const Use& use) { return bind_task(use, use.handle(1, use.unit.types.data_task), true); }},
    {"@bind_control_task", 2, 2, bind_control_task},
    {"@bind_task", 2, 2, bind_any_task},
    {"@activate", 1, 1, change_task<Op::activate>},
    {"@block", 1, 1, change_task<Op::block>},
    {"@unblock", 1, 1, change_task<Op::unblock>},
    {"@set_teardown_handler", 2, 2, set_teardown_handler},
    {"@set_control_task_table", 0, 1, needless},
    {"@rpc", 1, 1, needless},

    {"@initialize_queue", 1, 2, initialize_queue},
    {"@queue_flush", 1, 1, queue_flush},
    {"@set_empty_queue_handler", 2, 2, set_empty_queue_handler},
});

/// A color on wse3, or an input queue on wse2, stands for the task of the other.
Value index_through_binding(Unit& unit, const Value& task) {
  const bool is_color = task.type == unit.types.color;
  if (!task.is_known()) unit.fail(Code{"csl-comptime"}, "this must be known at compile time");
  const Resources::Channels& inputs = unit.resources.side(Side::input);
  for (const auto* colors : {&inputs.bound, &inputs.implied}) {
    for (const auto& [queue, bound] : *colors) {
      if ((is_color ? bound.color : queue) == task.integer())
        return unit.word(is_color ? queue : bound.color);
    }
  }
  unit.fail(Code{"csl-task"}, "no input queue and color are bound together for {}",
            to_string(task));
}

}  // namespace

std::span<const Builtin> task_builtins() { return of_tasks; }

Value task_index(Unit& unit, const Value& task) {
  const Types& types = unit.types;
  if (const Function* function = task.get<Function>()) {
    for (int index = 0; const Resources::TaskState& state : unit.resources.tasks) {
      if (state.binding && state.binding->function == *function) return unit.word(index);
      ++index;
    }
    unit.fail(Code{"csl-task"}, "the task `{}` is not bound to an id", function->declaration->text);
  }
  if (task.type == types.microthread)
    return apply(unit, Sign::add, task.as(types.u16), unit.word(max_tasks));
  if (task.type == (unit.program.is_wse3() ? types.color : types.input_queue))
    return index_through_binding(unit, task);
  const std::array ids{types.local_task, types.data_task, types.color, types.input_queue};
  if (std::ranges::count(ids, task.type) == 0) unit.expected("a task or its id", task);
  if (task.is_known() && task.integer() >= max_tasks)
    unit.fail(Code{"csl-range"}, "{} is no id for such a task", task.integer());
  return task.as(types.u16);
}

std::optional<Value> action_in(Unit& unit, const Value& record) {
  const Settings settings(unit, record);
  const std::optional<Value> activated = settings.get("activate");
  const std::optional<Value> unblocked = settings.get("unblock");
  if (activated && unblocked)
    unit.fail(Code{"csl-type"}, "an operation may `.activate` or `.unblock`, but not both");
  if (!activated && !unblocked)
    return settings.flag("terminate") ? std::optional(unit.word(action::terminate)) : std::nullopt;
  const Value index = task_index(unit, activated ? *activated : *unblocked);
  note_change(unit, activated ? Op::activate : Op::unblock, index);
  return apply(unit, Sign::add, index, unit.word(activated ? action::activate : action::unblock));
}

}  // namespace weft::csl
