// The machine's registers that a kernel may address: the ids, the cycle counter and its control.
//
// The counter is wider than any load, and runs on between loads. So that a carry cannot fall
// between them, reading its low word latches the upper two, until the low word is next read.
#pragma once

#include <optional>

#include "fabric/tile.hpp"

namespace weft::fabric {

/// The registers of one PE in the cycle `clock`, a word at a time.
struct Registers {
  const RegisterSpec& spec;
  Core& core;
  Coord pe;
  Cycle clock;

  /// Nothing if there is no register at the address.
  std::optional<Word> read(std::int64_t address) const {
    if (address == spec.column_id) return pe.x;
    if (address == spec.row_id) return pe.y;
    if (address == spec.counter_control) return core.counter_control;
    if (in_counter(address)) return read_counter(address);
    // Programs read the 48 bits as two 32-bit values.
    if (address == spec.counter + counter_words) return 0;
    return std::nullopt;
  }

  /// Returns false if there is no register at the address that may be written.
  bool write(std::int64_t address, Word word) const {
    Cycle counter = core.counter + elapsed();
    if (address == spec.counter_control) {
      core.counter_control = word;
    } else if (in_counter(address)) {
      const std::int64_t shift = counter_shift(address);
      counter = (counter & ~(Cycle{0xffff} << shift)) | Cycle{word} << shift;
    } else {
      return false;
    }
    core.counter = counter - elapsed();
    return true;
  }

  static constexpr int word_bits = 16;

 private:
  static constexpr int counter_words = 3;
  static constexpr Word counter_runs = 1U << 2;

  /// What the counter shows beyond Core::counter.
  Cycle elapsed() const { return (core.counter_control & counter_runs) != 0 ? clock : 0; }
  Word read_counter(std::int64_t address) const {
    Cycle counter = core.counter + elapsed();
    if (address == spec.counter) {
      core.counter_latch = static_cast<std::uint32_t>(counter >> word_bits);
    } else if (core.counter_latch) {
      counter = Cycle{*core.counter_latch} << word_bits;
    }
    return static_cast<Word>(counter >> counter_shift(address));
  }
  bool in_counter(std::int64_t address) const {
    return address >= spec.counter && address < spec.counter + counter_words;
  }
  std::int64_t counter_shift(std::int64_t address) const {
    return (address - spec.counter) * word_bits;
  }
};

}  // namespace weft::fabric
