#include "languages/tungsten/assign/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace weft::tungsten {
namespace {

constexpr std::size_t largest_users_shown = 3;

/// Adds the symbol for an object of this type, and then those of its fields.
void add_symbols(std::vector<Symbol>& symbols, Symbol symbol, const DataType& type) {
  for (DataType rest = type; !rest.shape.empty(); rest = rest.row()) {
    symbol.shape.push_back(rest.shape[0]);
    symbol.strides.push_back(rest.row().words());
  }
  symbol.type = type.record != nullptr ? std::nullopt : std::optional(type.scalar);
  symbol.element_words = type.element_words();
  symbol.holds_descriptors = type.record != nullptr && type.record->is_descriptor;
  symbols.push_back(symbol);
  if (type.record == nullptr) return;
  for (const Field& field : type.record->fields) {
    Symbol part = symbol;
    part.name += "." + field.name;
    part.address += field.offset;
    part.span = field.span;
    add_symbols(symbols, std::move(part), field.type);
  }
}

}  // namespace

MemoryMap::MemoryMap(const Tree& tree, const MachineSpec& machine)
    : tree_(tree), machine_(machine), variables_(tree.file_variables) {
  std::set<const Variable*> seen;
  const auto visit = [&](const Stmt& statement) {
    const Variable* declared = statement.kind == Stmt::Kind::declare ? statement.variable : nullptr;
    if (declared != nullptr && declared->in_memory && seen.insert(declared).second)
      variables_.push_back(declared);
    if (!statement.target || statement.target->kind != Expr::Kind::base) return;
    const Variable* moved = statement.target->place.variable;
    if (moving_.insert(moved).second) rebased_.push_back(moved);
  };
  for_each_statement(*tree.main, visit);
  if (tree.teardown) for_each_statement(*tree.teardown, visit);
  variables_.insert(variables_.end(), tree.plain_registers.begin(), tree.plain_registers.end());
  for (const Variable* variable : variables_) {
    // A local that lies over a moving array starts wherever that is at the time.
    const bool follows = !variable->file_level && moving_.contains(variable->named_host);
    if (follows && moving_.insert(variable).second) rebased_.push_back(variable);
    if (variable->address && variable->host == nullptr && !is_machine_register(*variable))
      reserving_.push_back(variable);
  }
  std::ranges::stable_sort(reserving_, {}, &Variable::address);

  for (const Variable* variable : variables_) {
    if (!variable->address) place_free(*variable);
  }
  data_words_ = packed_words_;
  std::int64_t counted_to = packed_words_;
  for (const Variable* variable : reserving_) {
    const std::int64_t end = *variable->address + variable->type.words();
    data_words_ +=
        std::max<std::int64_t>(end - std::max<std::int64_t>(counted_to, *variable->address), 0);
    counted_to = std::max(counted_to, end);
  }
  check_budget(0, tree.end);
  for (const Variable* variable : variables_) {
    if (variable->address) place_fixed(*variable);
  }
}

void MemoryMap::place_free(const Variable& variable) {
  const int alignment = variable.hosts_wide_values ? 2 : variable.type.alignment();
  if (variable.bank && *variable.bank % alignment != 0) {
    fail(Code{"bad-address"}, variable.span,
         "`{}` holds 32-bit values, so it must start in an even bank", variable.name);
  }
  const std::int64_t period = variable.bank ? std::lcm(machine_.core.banks, alignment) : alignment;
  const auto aligned = [&](std::int64_t at) {
    return at + ((variable.bank.value_or(0) - at) % period + period) % period;
  };
  std::int64_t start = aligned(packed_words_);
  for (; passed_ < reserving_.size(); ++passed_) {
    const Variable& taken = *reserving_[passed_];
    if (*taken.address >= start + variable.type.words()) break;
    start = std::max(start, aligned(*taken.address + taken.type.words()));
  }
  packed_words_ = start + variable.type.words();
  // What lies beyond the memory is refused before any address is used.
  addresses_[&variable] = static_cast<std::int32_t>(start);
  extent_ = static_cast<std::int32_t>(packed_words_);
  if (variable.type.is_scalar()) return;
  displacements_[&variable] = static_cast<int>(aligned(aggregate_words_) - start);
  aggregate_words_ = aligned(aggregate_words_) + variable.type.words();
}

int MemoryMap::displacement(const Variable& variable) const {
  const auto found = displacements_.find(variable.host != nullptr ? variable.host : &variable);
  return found != displacements_.end() && !moves(variable) ? found->second : 0;
}

void MemoryMap::place_fixed(const Variable& variable) {
  const std::int32_t start =
      *variable.address + (variable.host != nullptr ? address(*variable.host) : 0);
  addresses_[&variable] = start;
  if (is_machine_register(variable)) return;
  const std::int32_t end = start + variable.type.words();
  if (start < 0 || end > machine_.core.memory_words) {
    fail(Code{"bad-address"}, variable.span,
         "`{}` would take words {} to {}, but memory has words 0 to {}", variable.name, start,
         end - 1, machine_.core.memory_words - 1);
  }
  if (start % variable.type.alignment() != 0) {
    fail(Code{"bad-address"}, variable.span,
         "`{}` holds 32-bit values, so it cannot start at the odd address {}", variable.name,
         start);
  }
  if (variable.bank && start % machine_.core.banks != *variable.bank) {
    fail(Code{"bad-address"}, variable.span,
         "`{}` starts at word {}, which is in bank {}, not bank {}", variable.name, start,
         start % machine_.core.banks, *variable.bank);
  }
  extent_ = std::max(extent_, end);
}

bool MemoryMap::is_machine_register(const Variable& variable) const {
  return variable.address && variable.host == nullptr &&
         *variable.address >= machine_.core.memory_words;
}

void MemoryMap::check_budget(int code_words, const Span& fallback) const {
  const std::int64_t needed = data_words_ + code_words;
  if (needed <= machine_.core.memory_words) return;
  std::vector<const Variable*> users = variables_;
  std::erase_if(users, [&](const Variable* user) {
    return user->host != nullptr || is_machine_register(*user);
  });
  std::ranges::stable_sort(users, std::greater{},
                           [](const Variable* user) { return user->type.words(); });
  users.resize(std::min(users.size(), largest_users_shown));
  Diagnostic problem = error(
      Code{"memory-budget"}, users.empty() ? fallback : users[0]->span,
      "the kernel needs {} words of memory{}, but a PE of {} has {}", needed,
      code_words == 0 ? " for its data alone" : fmt::format(", {} of them for code", code_words),
      machine_.name, machine_.core.memory_words);
  for (const Variable* user : users) {
    problem.notes.push_back(
        {fmt::format("`{}` takes {} words", user->name, user->type.words()), user->span});
  }
  throw Error(std::move(problem));
}

void MemoryMap::load(Kernel& kernel) const {
  check_budget(kernel.code_words, tree_.end);
  kernel.budget.memory_words = static_cast<int>(data_words_) + kernel.code_words;
  kernel.memory.resize(tree_.has_stray_base ? machine_.core.memory_words : extent_);
  for (const Variable* variable : tree_.file_variables) {
    if (is_machine_register(*variable)) continue;
    const std::int32_t start = address(*variable);
    add_symbols(kernel.symbols, {.name = variable->name, .address = start, .span = variable->span},
                variable->type);
    for (const auto& [offset, type, bits] : variable->initial) {
      kernel.memory[start + offset] = static_cast<Word>(bits);
      if (words_of(type) == 2) kernel.memory[start + offset + 1] = static_cast<Word>(bits >> 16);
    }
  }
}

}  // namespace weft::tungsten
