#include "languages/tungsten/listing.hpp"

#include <fmt/core.h>

#include <array>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "image/arithmetic.hpp"
#include "languages/tungsten/parse/ast.hpp"

namespace weft::tungsten {
namespace {

/// In the order of Op.
// clang-format off
constexpr auto mnemonics = std::to_array<std::string_view>({
    "move", "to_float", "to_integer", "widen", "narrow",
    "count_leading_zeros", "count_trailing_zeros", "count_ones", "negate", "complement", "abs", "sqrt",
    "sin", "cos", "exp", "log", "log2", "round", "floor",
    "add", "subtract", "multiply", "divide", "remainder", "min", "max",
    "and", "or", "xor", "shift_left", "shift_right",
    "logical_and", "logical_or", "equal", "not_equal", "less", "less_equal",
    "multiply_add", "multiply_subtract", "subtract_product",
    "read_register", "write_register", "send_control", "flip",
    "spend", "jump", "jump_if_zero", "jump_through", "enter_range", "step_range",
    "begin_pass", "leave_endless",
    "fork", "spawn", "join", "end", "next_task", "activate", "block", "unblock",
    "set_urgent", "watch_queue", "read_queue", "begin_operation", "run_operation",
    "begin_phase", "end_phase", "print", "assert"});
// clang-format on
static_assert(mnemonics.size() == static_cast<std::size_t>(Op::assert_nonzero) + 1);

/// Shows a register by its depth, and memory by the first symbol that holds it.
class AddressNames {
 public:
  explicit AddressNames(const Kernel& kernel) : descriptors_(kernel.descriptor_names) {
    for (const Symbol& symbol : kernel.symbols) {
      if (symbol.type) add(symbol, 0, symbol.address, symbol.name);
    }
  }

  std::string of_descriptor(std::int32_t address) const {
    const auto found = descriptors_.find(address);
    return found != descriptors_.end() ? found->second : (*this)(address);
  }

  std::string operator()(std::int32_t address) const {
    if (address < 0) return fmt::format("r{}", -address);
    const auto found = names_.find(address);
    return found != names_.end() ? found->second : fmt::format("[{:#x}]", address);
  }

 private:
  void add(const Symbol& symbol, std::size_t dimension, std::int32_t address,
           const std::string& name) {
    if (dimension == symbol.shape.size()) {
      names_.try_emplace(address, name);
      return;
    }
    const std::int32_t stride = symbol.strides[dimension];
    for (std::int32_t i = 0; stride > 0 && i < symbol.shape[dimension]; ++i)
      add(symbol, dimension + 1, address + i * stride, fmt::format("{}[{}]", name, i));
  }

  const std::map<std::int32_t, std::string>& descriptors_;
  std::unordered_map<std::int32_t, std::string> names_;
};

std::string subscript_text(const AddressNames& names, const Subscript& subscript) {
  std::string text;
  const auto add_sign = [&](std::int64_t number) {
    if (!text.empty())
      text += number < 0 ? " - " : " + ";
    else if (number < 0)
      text += "-";
  };
  for (const Term& term : subscript.terms) {
    add_sign(term.coefficient);
    if (std::abs(term.coefficient) != 1) text += fmt::format("{}*", std::abs(term.coefficient));
    text += names(term.first.value);
    if (term.second.kind != Operand::Kind::none) text += "*" + names(term.second.value);
  }
  if (text.empty()) return std::to_string(subscript.constant);
  if (subscript.constant == 0) return text;
  add_sign(subscript.constant);
  return text + std::to_string(std::abs(subscript.constant));
}

std::string operand_text(const Kernel& kernel, const AddressNames& names, const Operand& operand) {
  const auto bits = static_cast<Bits>(operand.value);
  switch (operand.kind) {
    case Operand::Kind::none: return "";
    case Operand::Kind::direct: return names(operand.value);
    case Operand::Kind::socket: return kernel.sockets[operand.value].name + "[]";
    case Operand::Kind::fifo: return kernel.fifos[operand.value].name + "[]";
    case Operand::Kind::descriptor: return names.of_descriptor(operand.value) + "[]";
    case Operand::Kind::immediate: return value_text(operand.type, bits);
    case Operand::Kind::element: break;
  }
  const Access& access = kernel.accesses[operand.value];
  std::string text =
      access.offset == 0 ? access.name : fmt::format("({}+{})", access.name, access.offset);
  for (const Subscript& subscript : access.subscripts)
    text += "[" + subscript_text(names, subscript) + "]";
  return text;
}

/// "r2 = s[] @7", or "teardown @12".
std::string task_text(const Kernel& kernel, const AddressNames& names, const Task& task) {
  std::string text = operand_text(kernel, names, task.argument);
  if (!text.empty()) text += " = ";
  text +=
      task.trigger == Task::Trigger::wavelet ? kernel.sockets[task.socket].name + "[]" : task.name;
  if (task.entry >= 0) text += fmt::format(" @{}", task.entry);
  if (task.control_entry >= 0) text += fmt::format(" control @{}", task.control_entry);
  return text;
}

std::string_view spelling_of(Type type, bool is_csl) {
  return is_csl ? traits_of(type).name : ast::type_name(type);
}

/// "@fadds: add.f32 a[], b[], 1, asynchronous"
std::string operation_text(const Kernel& kernel, const AddressNames& names,
                           const VectorOperation& operation, bool is_csl) {
  std::string text =
      fmt::format("{}: {}.{}", operation.name, mnemonics[static_cast<std::size_t>(operation.op)],
                  spelling_of(operation.type, is_csl));
  std::string_view separator = " ";
  for (int i = 0; i <= std::ssize(operation.sources); ++i) {
    const VectorOperand& operand = operation.operand(i);
    const std::string shown = operand.descriptor_words > 0
                                  ? names.of_descriptor(operand.descriptor) + "[]"
                                  : operand_text(kernel, names, operand.scalar);
    if (!shown.empty()) text.append(std::exchange(separator, ", ")).append(shown);
  }
  return operation.asynchronous ? text + ", asynchronous" : text;
}

std::string instruction_text(const Kernel& kernel, const AddressNames& names,
                             const Instruction& instruction, bool is_csl) {
  const Op op = instruction.op;
  std::string text(mnemonics[static_cast<std::size_t>(op)]);
  if (is_arithmetic(op)) text += fmt::format(".{}", spelling_of(instruction.type, is_csl));
  if (op == Op::begin_phase || op == Op::end_phase)
    return fmt::format("{} \"{}\"", text, kernel.phases[instruction.target]);
  if (op == Op::begin_operation)
    return text + ' ' +
           operation_text(kernel, names, kernel.operations[instruction.target], is_csl);
  std::string_view separator = " ";
  if (op == Op::next_task) {
    for (std::size_t i = 0; i < kernel.tasks.size(); ++i) {
      if ((instruction.a.value >> i & 1) == 0 || !kernel.tasks[i].can_start()) continue;
      text += std::exchange(separator, ", ");
      text += task_text(kernel, names, kernel.tasks[i]);
    }
    return text;
  }
  for (const Operand& operand : instruction.operands()) {
    if (operand.kind == Operand::Kind::none) continue;
    text += std::exchange(separator, ", ");
    text += operand_text(kernel, names, operand);
  }
  if (has_code_target(op)) text += fmt::format("{}@{}", separator, instruction.target);
  if (instruction.vector < 0) return text;
  separator = " for ";
  for (const VectorRange& range : kernel.vectors[instruction.vector].ranges) {
    text += fmt::format(
        "{}{} in [{}, {})", std::exchange(separator, ", "),
        operand_text(kernel, names, range.index), operand_text(kernel, names, range.low),
        range.high.kind == Operand::Kind::none ? "∞" : operand_text(kernel, names, range.high));
  }
  return text;
}

std::string group_text(int cycles, int group) {
  return fmt::format("{} per {}", cycles,
                     group == 1 ? "element" : fmt::format("{} elements", group));
}

std::string cost_text(const Kernel& kernel, const Instruction& instruction) {
  const int cycles = instruction.cycles;
  if (instruction.jump_cycles != 0)
    return fmt::format("{}, or {} if it jumps", cycles, cycles + instruction.jump_cycles);
  if (instruction.op == Op::run_operation) {
    const VectorOperation& operation = kernel.operations[instruction.target];
    return group_text(operation.group_cycles, operation.group) + " at best";
  }
  if (instruction.vector < 0) return cycles == 0 ? "free" : std::to_string(cycles);
  const VectorLoop& loop = kernel.vectors[instruction.vector];
  return fmt::format("{} + {}{}", cycles,
                     loop.row_cycles > 0 ? fmt::format("{} per row + ", loop.row_cycles) : "",
                     group_text(loop.group_cycles, loop.group));
}

}  // namespace

std::vector<ListedLine> list_kernel(const Kernel& kernel, bool is_csl) {
  std::map<std::tuple<bool, std::string, int>, ListedLine> lines;
  const AddressNames names(kernel);
  for (int index = 0; index < std::ssize(kernel.code); ++index) {
    const Instruction& instruction = kernel.code[index];
    const Span& span = instruction.span;
    const int number = span.line();
    ListedLine& line = lines[{span.file != kernel.source, span.file->name, number}];
    if (line.instructions.empty()) line = {span.file->name, number, std::string(span.line_text())};
    line.instructions.push_back({index, instruction_text(kernel, names, instruction, is_csl),
                                 instruction.cycles, instruction.vector >= 0,
                                 cost_text(kernel, instruction), kernel.charges[index]});
  }
  std::vector<ListedLine> listing;
  listing.reserve(lines.size());
  for (auto& [key, line] : lines) listing.push_back(std::move(line));
  return listing;
}

}  // namespace weft::tungsten
