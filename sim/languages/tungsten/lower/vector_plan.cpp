#include "languages/tungsten/lower/vector_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "languages/tungsten/tree/overlap.hpp"

namespace weft::tungsten {
namespace {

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

}  // namespace

VectorPlan::VectorPlan(const Stmt& loop, const MemoryMap& memory, const MachineSpec& machine)
    : memory_(memory), machine_(machine), body_(&loop) {
  for (; body_->kind == Stmt::Kind::range; body_ = body_->body[0].get()) loops_.push_back(body_);
  if (!has_one_assignment()) return;
  changes_ = Changes(loop, memory);
  // The destination keeps the low words of a result, which is all that a recast does.
  const ExprPtr& value = body_->value;
  operation_ = is_scalar(*value)
                   ? Operation{Op::move, value->type, {value}}
                   : operation_of(value->kind == Expr::Kind::recast ? value->operands[0] : value);
  obstacle_ = find_obstacle();
}

std::string VectorPlan::find_obstacle() const {
  if (loops_.size() > max_vector_ranges) return "it has too many ranges";
  for (const Stmt* loop : loops_) {
    if (!loop->high && loops_.size() > 1) return "an endless range is nested with others";
    const auto varies = [&](const ExprPtr& bound) { return changes_.affect(*bound); };
    if (loop != loops_[0] && std::ranges::any_of(loop->bounds(), varies))
      return "an inner range's bounds vary";
  }
  const Expr& target = *body_->target;
  if (target.has_call || body_->value->has_call)
    return "it calls a function, or assigns within an expression";
  if (reads_struct_field(*body_->value))
    return "it reads a struct field; copy the field to a scalar variable first";
  if (target.kind == Expr::Kind::base) return "it assigns `.base`";
  std::vector<Operand> channels;
  for (const ExprPtr& source : operation_.sources) {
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
           return std::ranges::any_of(loop->bounds(), &Expr::may_fault) ||
                  (loop->step && !loop->step->is_constant());
         });
}

Variables VectorPlan::read_once() const {
  Variables read = variables_in_indices(*body_->target);
  for (const ExprPtr& source : operation_.sources) {
    const bool is_converted = is_scalar(*source) && is_conversion(*source);
    read.merge(is_converted ? variables_of(source)
                            : variables_in_indices(*without_recasts(source)));
  }
  for (std::size_t i = 1; i < loops_.size(); ++i) {
    for (const ExprPtr& bound : loops_[i]->bounds()) read.merge(variables_of(bound));
  }
  return read;
}

bool VectorPlan::is_total(const ExprPtr& source) const {
  const ExprPtr& target = body_->target;
  return operation_.op != Op::move && !mentions(*target, loops_.back()->variable) &&
         same(without_recasts(source), target);
}

linking::Facts VectorPlan::facts() const {
  linking::Facts facts{.keeps_sum = body_->keeps_sum};
  for (std::size_t i = 1; const ExprPtr& source : operation_.sources) {
    facts.accumulates |= is_total(source);
    facts.operands[i++].varies = changes_.affect(*source);
  }
  return facts;
}

}  // namespace weft::tungsten
