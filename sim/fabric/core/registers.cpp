// The machine's registers that a kernel may address: the ids, the cycle counter and its control.
#include "fabric/core/executor.hpp"

namespace weft::fabric {
namespace {

constexpr int counter_words = 3;
constexpr int word_bits = 16;
constexpr Word counter_runs = 1U << 2;

Cycle counter_value(const Core& core, Cycle clock) {
  return (core.counter_control & counter_runs) != 0 ? core.counter + clock : core.counter;
}

void set_counter(Core& core, Cycle value, Cycle clock) {
  core.counter = (core.counter_control & counter_runs) != 0 ? value - clock : value;
}

/// The position in the counter of the word at an address, if it is one of the counter's.
std::optional<std::int64_t> counter_shift(const RegisterSpec& registers, std::int64_t address) {
  const std::int64_t word = address - registers.counter;
  if (word < 0 || word >= counter_words) return std::nullopt;
  return word * word_bits;
}

[[noreturn]] void no_register(const Access& access, std::int64_t address) {
  throw Fault{.kind = Fault::Kind::address, .value = address, .text = access.name};
}

}  // namespace

Bits Executor::read_register(const Operand& element) const {
  const Access& access = frame_.kernel().accesses[element.value];
  const RegisterSpec& registers = machine_.registers;
  const auto read_word = [&](std::int64_t address) -> Word {
    if (address == registers.column_id) return moment_.pe.x;
    if (address == registers.row_id) return moment_.pe.y;
    if (address == registers.counter_control) return core_.counter_control;
    if (const auto shift = counter_shift(registers, address)) {
      return counter_value(core_, clock()) >> *shift;
    }
    // Programs read the 48 bits as two 32-bit values.
    if (address == registers.counter + counter_words) return 0;
    no_register(access, address);
  };
  const std::int64_t address = frame_.address(access);
  if (words_of(element.type) == 1) return wrap(element.type, read_word(address));
  const Bits low = read_word(address);
  return low | Bits{read_word(address + 1)} << word_bits;
}

void Executor::write_register(const Operand& element, Bits bits) {
  const Access& access = frame_.kernel().accesses[element.value];
  const std::int64_t first = frame_.address(access);
  for (int i = 0; i < words_of(element.type); ++i) {
    const auto word = static_cast<Word>(bits >> i * word_bits);
    Cycle value = counter_value(core_, clock());
    if (first + i == machine_.registers.counter_control) {
      core_.counter_control = word;
    } else if (const auto shift = counter_shift(machine_.registers, first + i)) {
      value = (value & ~(Cycle{0xffff} << *shift)) | Cycle{word} << *shift;
    } else {
      no_register(access, first + i);
    }
    set_counter(core_, value, clock());
  }
}

}  // namespace weft::fabric
