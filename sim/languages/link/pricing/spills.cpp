// Which values a compiler would have to keep in memory for want of registers.
//
// Weft gives every scalar a place of its own, but a core has only a few registers: eight floats
// fill them. So this runs the classic linear scan over the code. A value lives from a write to its
// last read, and through the whole of any loop that reads it and was entered after the write.
// Wherever the living values do not fit, the one that is used least for its length of life is
// spilled, and each use of it then takes a load or a store.
#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "languages/link/pricing/bill.hpp"

namespace weft::linking {
namespace {

/// Left free for loads, stores and addresses.
constexpr int scratch_registers = 2;

/// Positions count two for each instruction that a compiler emits: its reads, and then its write.
struct Stretch {
  int begin = 0;
  int end = 0;
};

struct Life {
  Stretch stretch;
  int words = 0;
  double uses = 0;  ///< One in a loop counts as several.
  std::vector<OperandFacts*> operands;

  double worth() const { return uses / (stretch.end - stretch.begin + 1); }
};

bool compiler_emits(const Instruction& instruction, const Facts& facts) {
  return facts.purpose != Purpose::elided && instruction.op != Op::begin_phase &&
         instruction.op != Op::end_phase;
}

class Lives {
 public:
  Lives(const Kernel& kernel, std::span<Facts> facts) : kernel_(kernel) {
    int position = 0;
    for (std::size_t at = 0; at < facts.size(); ++at) {
      positions_.push_back(position);
      if (compiler_emits(kernel.code[at], facts[at])) position += 2;
    }
    std::vector<int> loop_ends(facts.size(), -1);
    for (int at = 0; at < std::ssize(kernel.code); ++at) {
      const Instruction& instruction = kernel.code[at];
      if (has_code_target(instruction.op) && instruction.target <= at &&
          !facts[instruction.target].starts_routine)
        loop_ends[instruction.target] = at;
    }
    for (int at = 0; at < std::ssize(kernel.code); ++at) {
      while (!loops_.empty() && loops_.back().end < at) loops_.pop_back();
      if (loop_ends[at] >= 0) loops_.push_back({at, loop_ends[at]});
      if (facts[at].starts_routine) latest_.clear();
      visit(at, facts[at]);
    }
  }

  std::vector<Life> take() && { return std::move(lives_); }

 private:
  void visit(int at, Facts& facts) {
    const Instruction& instruction = kernel_.code[at];
    const auto operands = instruction.operands();
    const bool is_emitted = compiler_emits(instruction, facts);
    for (std::size_t i = 0; is_emitted && i < operands.size(); ++i) {
      OperandFacts& operand = facts.operands[i];
      if (operand.reach == Reach::indexed) read_subscripts(operands[i], at);
      if (i > 0 && operand.reach == Reach::in_register) use(read(operands[i], at), &operand);
    }
    OperandFacts& result = facts.operands[0];
    if (result.reach != Reach::in_register) return;
    Life& life = instruction.op == Op::step_range ? read(operands[0], at) : write(operands[0], at);
    // Weft counts in 32 bits, and the hardware in 16.
    if (facts.purpose == Purpose::loop_entry) life.words = 1;
    if (is_emitted) use(life, &result);
  }

  /// A vector instruction's descriptors count its ranges, so those take no register.
  bool is_own_index(const Operand& factor, const Instruction& instruction) const {
    return instruction.vector >= 0 && std::ranges::count(kernel_.vectors[instruction.vector].ranges,
                                                         factor, &VectorRange::index) > 0;
  }

  void read_subscripts(const Operand& element, int at) {
    for (const Subscript& subscript : kernel_.accesses[element.value].subscripts) {
      for (const Term& term : subscript.terms) {
        for (const Operand& factor : {term.first, term.second}) {
          if (factor.kind == Operand::Kind::direct && latest_.contains(factor.value) &&
              !is_own_index(factor, kernel_.code[at]))
            use(read(factor, at), nullptr);
        }
      }
    }
  }

  Life& begin_life(const Operand& place, int position) {
    latest_[place.value] = lives_.size();
    return lives_.emplace_back(Life{{position, position}, words_of(place.type)});
  }

  Life& write(const Operand& place, int at) {
    const int position = positions_[at] + 1;
    const auto latest = latest_.find(place.value);
    if (latest != latest_.end() && lives_[latest->second].stretch.end > position)
      return lives_[latest->second];
    return begin_life(place, position);
  }

  /// A value that nothing has written was loaded before the run, and is fetched where first needed.
  Life& read(const Operand& place, int at) {
    const auto latest = latest_.find(place.value);
    const int outermost = positions_[loops_.empty() ? at : loops_.front().begin];
    Life& life = latest != latest_.end() ? lives_[latest->second] : begin_life(place, outermost);
    const auto entered_since = std::ranges::find_if(
        loops_, [&](const Stretch& loop) { return positions_[loop.begin] >= life.stretch.begin; });
    const int end =
        entered_since != loops_.end() ? positions_[entered_since->end] + 1 : positions_[at];
    life.stretch.end = std::max(life.stretch.end, end);
    return life;
  }

  void use(Life& life, OperandFacts* operand) const {
    constexpr double passes = 8;
    life.uses += std::pow(passes, static_cast<double>(loops_.size()));
    if (operand != nullptr) life.operands.push_back(operand);
  }

  const Kernel& kernel_;
  std::vector<int> positions_;
  std::vector<Stretch> loops_;  ///< Round the present instruction, outermost first, by index.
  std::vector<Life> lives_;
  std::unordered_map<std::int32_t, std::size_t> latest_;  ///< The last life at each address.
};

}  // namespace

void spill(const Kernel& kernel, std::span<Facts> facts, const MachineSpec& machine) {
  std::vector<Life> lives = Lives(kernel, facts).take();
  std::erase_if(lives, [](const Life& life) { return life.uses == 0; });
  std::ranges::stable_sort(lives, {}, [](const Life& life) { return life.stretch.begin; });
  std::vector<const Life*> held;
  for (const Life& life : lives) {
    std::erase_if(held, [&](const Life* other) { return other->stretch.end < life.stretch.begin; });
    held.push_back(&life);
    int words = 0;
    for (const Life* other : held) words += other->words;
    while (!held.empty() && words > machine.core.registers - scratch_registers) {
      const auto victim = std::ranges::min_element(held, {}, &Life::worth);
      for (OperandFacts* operand : (*victim)->operands) operand->reach = Reach::spilled;
      words -= (*victim)->words;
      held.erase(victim);
    }
  }
}

}  // namespace weft::linking
