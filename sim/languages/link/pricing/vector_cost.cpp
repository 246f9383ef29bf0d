// The cycles of vector instructions.
//
// Memory is interleaved by word over a few banks, and a bank serves one read in a cycle. Most of
// the rules follow from that. A stride that comes back to the same bank after two elements allows
// only two at a time. Two sources whose elements need the same bank are read one after the other:
//
//     banks          0 1 2 3 4 5 6 7
//     a, from 0      a a a a . . . .     two floats of each, four words apart: one cycle
//     b, from 4      . . . . b b b b
//     c, from 2      . . c c c c . .     with `a` or with `b`: two cycles
#include <algorithm>
#include <cmath>
#include <utility>

#include "image/arithmetic.hpp"
#include "image/banks.hpp"
#include "languages/link/pricing/bill.hpp"

namespace weft::linking {
namespace {

/// How an operand goes through memory along a row, as far as the compiler knows.
struct Course {
  std::size_t operand = 0;            ///< In Instruction::operands.
  int words = 0;                      ///< Of an element.
  std::int64_t stride = 0;            ///< Words. One that only the run knows counts as one element.
  std::optional<std::int64_t> start;  ///< The address of its first element.
};

Course course_of(const Instruction& instruction, std::size_t operand, const Kernel& kernel) {
  const Operand element = instruction.operands()[operand];
  const Access& access = kernel.accesses[element.value];
  const std::vector<VectorRange>& ranges = kernel.vectors[instruction.vector].ranges;
  Course course{operand, words_of(element.type)};
  std::int64_t start = access.base.value + access.offset;
  bool known = access.base.kind == Operand::Kind::immediate;
  for (const Subscript& subscript : access.subscripts) {
    std::int64_t first = subscript.constant;
    for (const Term& term : subscript.terms) {
      const auto range = std::ranges::find(ranges, term.first, &VectorRange::index);
      const bool is_plain = range != ranges.end() && term.second.kind == Operand::Kind::none;
      known &= is_plain && range->low.kind == Operand::Kind::immediate;
      if (known) first += std::int64_t{term.coefficient} * range->low.value;
      if (range != ranges.end() - 1) continue;
      course.stride += is_plain ? std::int64_t{term.coefficient} * subscript.stride : course.words;
    }
    start += std::int64_t{static_cast<std::int32_t>(first)} * subscript.stride;
  }
  if (known) course.start = start;
  return course;
}

class VectorCost {
 public:
  VectorCost(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
             Kernel& kernel, Bill& bill)
      : instruction_(instruction),
        facts_(facts),
        machine_(machine),
        vector_(machine.vector),
        loop_(kernel.vectors[instruction.vector]),
        bill_(bill) {
    for (std::size_t i = 0; i < facts.operands.size(); ++i) {
      if (instruction.operands()[i].kind != Operand::Kind::element) continue;
      if (const Course course = course_of(instruction, i, kernel); course.stride != 0)
        courses_.push_back(course);
    }
  }

  void charge() {
    charge_start();
    if (const std::optional<int> slow = slow_cycles(instruction_.op, facts_, machine_.scalar)) {
      loop_.group_cycles = *slow;
    } else if (instruction_.transfers()) {
      price_wavelets();
    } else {
      price_groups();
      price_clash();
    }
    price_rows();
  }

 private:
  void charge_start() {
    const int operation = machine_.scalar.operation;
    bill_.add(vector_.start, "start");
    charge_operands(instruction_, facts_, machine_, bill_);
    for (const Operand& operand : instruction_.operands()) {
      if (operand.is_channel() && operand.kind != Operand::Kind::descriptor)
        bill_.add(machine_.compiler.descriptor_load, "descriptor");
    }
    for (const VectorRange& range : loop_.ranges) {
      const bool varies =
          range.low.kind == Operand::Kind::direct || range.high.kind == Operand::Kind::direct;
      bill_.add(varies ? operation : 0, "length");
    }
  }

  bool scales_by(std::size_t source) const {
    return facts_.source(source).reach == Reach::constant &&
           is_power_of_two(instruction_.sources()[source]);
  }

  /// Of 32 bits, in a cycle. Nothing if the elements go through the multiplier.
  std::optional<int> wide_rate() const {
    if (facts_.accumulates || is_multiply_add(instruction_.op)) return std::nullopt;
    const std::optional scaled(vector_.scale_rate);
    switch (instruction_.op) {
      case Op::move: return vector_.move_rate;
      case Op::multiply: return scales_by(0) || scales_by(1) ? scaled : std::nullopt;
      case Op::divide: return scales_by(1) ? scaled : std::nullopt;
      case Op::remainder: return std::nullopt;
      default:
        return facts_.source(0).varies && facts_.source(1).varies ? vector_.add_rate : scaled;
    }
  }

  /// The most of `elements` that every stride lets the banks serve at once.
  int width_for(int elements) {
    int width = elements;
    for (const Course& course : courses_)
      width = std::min(width, banks_.width_at(course.stride, course.words));
    if (width < elements) bill_.mention("narrowed by a stride");
    return width;
  }

  /// A turn moves as many as are ready, so it cannot be more than a queue holds.
  void price_wavelets() {
    const CoreSpec& core = machine_.core;
    loop_.group = width_for(
        std::min({wide_rate().value_or(vector_.multiply_rate), vector_.transfer_rate,
                  std::ranges::min(core.input_queues), std::ranges::min(core.output_queues)}));
  }

  /// The multiplier works at its own rate. The other units take a group of 32-bit values, or twice
  /// as many of 16 bits.
  void price_groups() {
    const std::optional<int> wide = wide_rate();
    const bool is_narrow =
        wide && words_of(instruction_.destination.type) == 1 &&
        std::ranges::all_of(courses_, [](const Course& course) { return course.words == 1; });
    const int lanes = is_narrow ? 2 : 1;
    if (is_narrow) bill_.mention("16-bit lanes");
    const int rate = wide.value_or(vector_.multiply_rate) * lanes;
    loop_.group = width_for(wide ? vector_.group * lanes : rate);
    loop_.group_cycles = (loop_.group + rate - 1) / rate;
  }

  /// The banks that one group of the operand needs, if it starts in bank `first`.
  std::uint64_t banks_of(const Course& course, int first) const {
    return banks_.used_by(first, course.stride, course.words, loop_.group);
  }

  /// Two sources that keep in step meet in every group or in none. A group that takes two cycles
  /// anyway has time to read them in turn.
  void price_clash() {
    const auto first = std::ranges::find_if(courses_, &Course::operand);
    if (loop_.group_cycles > 1 || courses_.end() - first < 2) return;
    const Course& a = first[0];
    const Course& b = first[1];
    if (banks_.of(a.stride) != banks_.of(b.stride)) return;
    const int displacement =
        facts_.operands[a.operand].displacement - facts_.operands[b.operand].displacement;
    BankClash clash{.first = a.operand, .second = b.operand, .group_cycles = vector_.bank_clash};
    for (int apart = 0; apart < machine_.core.banks; ++apart) {
      if ((banks_of(a, apart + displacement) & banks_of(b, 0)) != 0)
        clash.distances |= std::uint64_t{1} << apart;
    }
    if (!a.start || !b.start) {
      loop_.clash = clash;
      bill_.mention("slower if its sources meet in a bank");
    } else if (clash.occurs(*a.start, *b.start, machine_.core.banks)) {
      loop_.group_cycles = clash.group_cycles;
      bill_.mention("its sources meet in a bank");
    }
  }

  /// The step to the next row hides in a group that is not full. Nor does it show in the published
  /// figures for short rows.
  bool steps_between_rows() const {
    const VectorRange& row = loop_.ranges.back();
    if (loop_.ranges.size() == 1 || row.low.kind != Operand::Kind::immediate ||
        row.high.kind != Operand::Kind::immediate) {
      return false;
    }
    const std::int64_t length = std::int64_t{row.high.value} - row.low.value;
    return length % vector_.group == 0 &&
           length > std::int64_t{vector_.short_row_groups} * vector_.group;
  }

  /// The hardware sums one row at a time, so the rows of a sum are the passes of a counted loop.
  void price_rows() {
    const ScalarSpec& scalar = machine_.scalar;
    if (!facts_.accumulates) {
      loop_.row_cycles = steps_between_rows() && !instruction_.transfers() ? scalar.operation : 0;
    } else if (!facts_.keeps_sum) {
      loop_.row_cycles = instruction_.is_described() ? vector_.drain : vector_.dot_row;
    }
    if (!facts_.accumulates || loop_.ranges.size() == 1) return;
    loop_.row_cycles += scalar.loop;
    bill_.add(scalar.loop + scalar.branch, "loop");
  }

  const Instruction& instruction_;
  const Facts& facts_;
  const MachineSpec& machine_;
  const VectorSpec& vector_;
  VectorLoop& loop_;
  Bill& bill_;
  Banks banks_{machine_.core.banks};
  std::vector<Course> courses_;  ///< Of the operands that move along a row.
};

}  // namespace

void charge_vector(const Instruction& instruction, const Facts& facts, const MachineSpec& machine,
                   Kernel& kernel, Bill& bill) {
  VectorCost(instruction, facts, machine, kernel, bill).charge();
}

}  // namespace weft::linking
