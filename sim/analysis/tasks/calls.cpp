#include "analysis/tasks/calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sources/sources.hpp"

namespace weft::analysis {

std::optional<Call> call_at(const Kernel& kernel, std::int32_t pc) {
  constexpr int most_between = 2;  // The time that it spends, and the load of a pointer.
  if (falls_through(kernel.code[pc].op)) return std::nullopt;
  for (std::int32_t at = std::max(pc - 1 - most_between, 0); at < pc; ++at) {
    const Instruction& move = kernel.code[at];
    const std::int32_t entry = move.a.value;
    if (move.op == Op::move && move.a.kind == Operand::Kind::immediate &&
        move.destination.value < 0 && entry >= 0 && entry < std::ssize(kernel.jump_table) &&
        kernel.jump_table[entry] == pc + 1)
      return Call{pc, move.destination.value, static_cast<Word>(entry)};
  }
  return std::nullopt;
}

bool is_in_library(const Span& span) {
  return span && is_bundled(span.file) &&
         span.file->name.substr(bundled_prefix.size()).starts_with("kernels/");
}

LibraryCalls::LibraryCalls(const Kernel& kernel) : kernel_(kernel) {
  for (std::int32_t pc = 0; pc < std::ssize(kernel.code); ++pc) {
    const Instruction& jump = kernel.code[pc];
    if (jump.op != Op::jump || is_in_library(jump.span) ||
        !is_in_library(kernel.code[jump.target].span))
      continue;
    if (const std::optional<Call> call = call_at(kernel, pc)) entries_.push_back(*call);
  }
}

engine::Slice LibraryCalls::registers_at(Coord pe) const {
  const auto words = static_cast<std::int32_t>(kernel_.registers.size());
  return {pe, -words, words};
}

Span LibraryCalls::latest(std::span<const Word> registers, const Goal& is_goal) const {
  for (const Call& call : entries_) {
    if (is_latest(call, registers) && leads_to(call, registers, is_goal))
      return kernel_.code[call.pc].span;
  }
  return {};
}

bool LibraryCalls::is_latest(const Call& call, std::span<const Word> registers) const {
  return registers.end()[call.return_to] == call.way_back;
}

/// It passes over each call whose function has since been called from elsewhere, or never was.
bool LibraryCalls::leads_to(const Call& call, std::span<const Word> registers,
                            const Goal& is_goal) const {
  std::set<std::int32_t> reached;
  for (std::vector open{kernel_.code[call.pc].target}; !open.empty();) {
    const std::int32_t pc = open.back();
    open.pop_back();
    if (!reached.insert(pc).second) continue;
    if (is_goal(pc)) return true;
    const Instruction& instruction = kernel_.code[pc];
    const std::optional<Call> inner = call_at(kernel_, pc);
    if (inner || falls_through(instruction.op)) open.push_back(pc + 1);
    if (has_code_target(instruction.op) && (!inner || is_latest(*inner, registers)))
      open.push_back(instruction.target);
  }
  return false;
}

std::string name_call(const Span& call) {
  return fmt::format("`{}`", call.text().substr(0, call.text().find_first_of("(\n")));
}

}  // namespace weft::analysis
