#include "languages/tungsten/lower/vector_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weft::tungsten {
namespace {

constexpr int short_row_groups = 2;

const ExprPtr& without_recasts(const ExprPtr& value) {
  return value->kind == Expr::Kind::recast ? without_recasts(value->operands[0]) : value;
}

bool is_conversion(const Expr& value) {
  return value.kind == Expr::Kind::recast ||
         (value.kind == Expr::Kind::operation &&
          (value.op == Op::to_float || value.op == Op::to_integer));
}

/// The type of the operand that reads as this value with no instruction, if there is one.
std::optional<Type> operand_type(const Expr& value) {
  if (value.kind != Expr::Kind::recast) return value.type;
  const std::optional<Type> held = operand_type(*value.operands[0]);
  const bool is_fifo = without_recasts(value.operands[0])->channel.kind == Operand::Kind::fifo;
  return held ? view_as(*held, value.type, is_fifo) : std::nullopt;
}

bool reads_struct_field(const Expr& value) {
  return any_part(value, [](const Expr& part) { return part.place.in_struct; });
}

bool is_power_of_two(const ExprPtr& value) {
  if (!value->is_constant()) return false;
  int exponent = 0;
  return std::abs(std::frexp(as_number(value->type, value->bits), &exponent)) == 0.5;
}

bool is_multiply_add(Op op) { return op >= Op::multiply_add && op <= Op::subtract_product; }

}  // namespace

bool is_slow(const Step& step) {
  const bool divides = step.op == Op::divide || step.op == Op::remainder;
  return step.op == Op::square_root || (divides && !step.sources[1]->is_constant());
}

VectorPlan::VectorPlan(const Stmt& loop, const MemoryMap& memory, const MachineSpec& machine)
    : memory_(memory), machine_(machine), body_(&loop) {
  for (; body_->kind == Stmt::Kind::range; body_ = body_->body[0].get()) loops_.push_back(body_);
  if (!has_one_assignment()) return;
  changes_ = Changes(loop, memory);
  // The destination keeps the low words of a result, which is all that a recast does.
  const ExprPtr& value = body_->value;
  step_ = is_scalar(*value)
              ? Step{Op::move, value->type, {value}}
              : step_of(value->kind == Expr::Kind::recast ? value->operands[0] : value);
  obstacle_ = find_obstacle();
}

std::string VectorPlan::find_obstacle() const {
  if (loops_.size() > max_vector_ranges) return "it has too many ranges";
  for (const Stmt* loop : loops_) {
    if (!loop->high && loops_.size() > 1) return "an endless range is nested with others";
    if (loop != loops_[0] && (changes_.affect(*loop->value) || changes_.affect(*loop->high)))
      return "an inner range's bounds vary";
  }
  const Expr& target = *body_->target;
  if (target.has_call || body_->value->has_call)
    return "it calls a function, or assigns within an expression";
  if (reads_struct_field(*body_->value))
    return "it reads a struct field; copy the field to a scalar variable first";
  if (target.kind == Expr::Kind::base) return "it assigns `.base`";
  std::vector<Operand> channels;
  for (const ExprPtr& source : step_.sources) {
    if (is_scalar(*source)) continue;
    const Expr& operand = *without_recasts(source);
    if (std::string reason = operand_obstacle(operand); !reason.empty()) return reason;
    if (!operand_type(*source)) return "it changes a value's width as well";
    if (operand.kind != Expr::Kind::channel) continue;
    const Operand channel{operand.channel.kind, Type::raw, operand.channel.value};
    if (std::ranges::find(channels, channel) != channels.end())
      return fmt::format("it reads `{}` twice", operand.span.text());
    channels.push_back(channel);
  }
  return operand_obstacle(target);
}

std::string VectorPlan::operand_obstacle(const Expr& operand) const {
  if (operand.kind == Expr::Kind::channel) return "";
  if (operand.kind == Expr::Kind::select) return "it chooses with `?:`";
  if (is_conversion(operand) && !is_own_index(*without_recasts(operand.operands[0])))
    return "it converts between integer and float as well";
  if (is_conversion(operand) || is_own_index(operand)) return "it uses a range's index as a value";
  if (operand.kind != Expr::Kind::load)
    return "it has more than one arithmetic operation; split it into several loops";
  if (memory_.is_machine_register(*operand.place.variable)) return "it uses a machine register";
  for (const Index& index : operand.place.indices) {
    if (std::string reason = index_obstacle(index.value); !reason.empty()) return reason;
  }
  return "";
}

std::string VectorPlan::index_obstacle(const ExprPtr& index) const {
  if (reads_struct_field(*index))
    return "an index reads a struct field; copy the field to a scalar variable first";
  for (const Product& term : affine_form(index, changes_).terms) {
    const bool first_fits = is_own_index(*term.first) || !changes_.affect(*term.first);
    if (first_fits && !(term.second && changes_.affect(*term.second))) continue;
    const Variable* written = body_->target->place.variable;
    const bool feeds_back = written != nullptr && mentions(*index, written);
    return fmt::format(
        "the index `{}` {}", index->span.text(),
        feeds_back ? "reads what the loop writes" : "is not an affine function of the ranges");
  }
  return "";
}

bool VectorPlan::is_own_index(const Expr& value) const {
  return value.kind == Expr::Kind::load &&
         std::ranges::find(loops_, value.place.variable, &Stmt::variable) != loops_.end();
}

bool VectorPlan::is_scalar(const Expr& source) const {
  if (is_conversion(source)) return is_scalar(*source.operands[0]);
  if (source.is_constant() || source.kind == Expr::Kind::base) return true;
  if (source.kind != Expr::Kind::load || !source.place.indices.empty() || changes_.affect(source))
    return false;
  const Variable& variable = *source.place.variable;
  if (!memory_.is_machine_register(variable)) return true;
  const std::int32_t address = memory_.address(variable) + source.place.offset;
  return address == machine_.registers.row_id || address == machine_.registers.column_id;
}

bool VectorPlan::prelude_may_fault() const {
  const auto has_risky_index = [](const Expr& part) {
    return std::ranges::any_of(part.place.indices,
                               [](const Index& index) { return index.value->may_fault; });
  };
  return any_part(*body_->target, has_risky_index) || any_part(*body_->value, has_risky_index) ||
         std::any_of(loops_.begin() + 1, loops_.end(), [](const Stmt* loop) {
           return loop->value->may_fault || loop->high->may_fault;
         });
}

bool VectorPlan::is_dot() const {
  const ExprPtr& target = body_->target;
  return step_.op != Op::move && !mentions(*target, loops_.back()->variable) &&
         std::ranges::any_of(step_.sources, [&](const ExprPtr& source) {
           return same(without_recasts(source), target);
         });
}

/// Elements a cycle.
int VectorPlan::rate() const {
  const VectorSpec& vector = machine_.vector;
  const Op op = step_.op;
  if (is_dot() || is_multiply_add(op) || op == Op::remainder) return vector.multiply_rate;
  if (op == Op::move) return vector.move_rate;
  const auto streams = std::ranges::count_if(
      step_.sources, [&](const ExprPtr& source) { return changes_.affect(*source); });
  if (op == Op::multiply)
    return std::ranges::any_of(step_.sources, is_power_of_two) ? vector.scale_rate
                                                               : vector.multiply_rate;
  if (op == Op::divide)
    return is_power_of_two(step_.sources[1]) ? vector.scale_rate : vector.multiply_rate;
  return (op == Op::add || op == Op::subtract) && streams <= 1 ? vector.scale_rate
                                                               : vector.add_rate;
}

/// The compiler is taken to place arrays well, so only those that the user placed can clash.
bool VectorPlan::may_clash() const {
  int elements = 0;
  for (const ExprPtr& source : step_.sources) {
    const Place& place = without_recasts(source)->place;
    if (place.indices.empty()) continue;
    if (!place.variable->bank && !place.variable->address) return false;
    ++elements;
  }
  return is_multiply_add(step_.op) && elements == 2;
}

/// The step to the next row shows in published figures for long rows, and not for short ones.
bool VectorPlan::has_long_rows() const {
  const Stmt& row = *loops_.back();
  if (loops_.size() == 1 || !row.value->is_constant() || !row.high->is_constant()) return false;
  const std::int64_t length =
      as_integer(row.high->type, row.high->bits) - as_integer(row.value->type, row.value->bits);
  return length > std::int64_t{short_row_groups} * machine_.vector.group;
}

void VectorPlan::price(Instruction& instruction, VectorLoop& loop) const {
  const VectorSpec& vector = machine_.vector;
  (is_dot() ? loop.row_cycles : instruction.cycles) = is_dot() ? vector.dot_row : vector.start;
  const bool transfers = body_->target->has_channel || body_->value->has_channel;
  if (is_slow(step_)) {
    loop.group = 1;
    loop.group_cycles = machine_.scalar.divide;
  } else if (transfers) {
    const int wavelets = std::min(vector.transfer_rate, rate());
    // A copy to or from memory that is more than a wavelet wide works in groups, as memory does.
    const bool streams = body_->target->has_channel && body_->value->has_channel;
    const bool grouped = step_.op == Op::move && !streams && wavelets > 1;
    const int group = std::min({vector.group, std::ranges::min(machine_.core.input_queues),
                                std::ranges::min(machine_.core.output_queues)});
    loop.group = grouped ? std::max(group, wavelets) : wavelets;
    loop.group_cycles = (loop.group + wavelets - 1) / wavelets;
  } else {
    loop.group = vector.group;
    loop.group_cycles = (vector.group + rate() - 1) / rate();
    if (!is_dot() && has_long_rows()) loop.row_cycles = machine_.scalar.operation;
    if (may_clash()) loop.clash_group_cycles = loop.group_cycles * vector.bank_clash;
  }
}

}  // namespace weft::tungsten
