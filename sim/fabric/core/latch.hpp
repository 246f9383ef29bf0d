// What a thread keeps of a vector operation while it runs: where each operand has got to.
//
// A latch holds nothing but places and counts, so it belongs with the timing of a run. The values
// that an operation latches lie in the kernel's registers, from Kernel::latches.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

#include "image/vector_operation.hpp"

namespace weft::fabric {

/// One operand. It has the kind `none` if it is a scalar, or is not there.
struct Course {
  using Kind = vector_descriptor::Kind;
  /// Beside the bits of a descriptor's form: the operation does not wait for this FIFO.
  static constexpr Word impatient = 1 << 15;

  Word form = 0;
  Word place =
      0;          ///< The address in bytes, which wraps; a socket; or indexes Kernel::vector_fifos.
  Word step = 0;  ///< Bytes.
  std::uint8_t words = 0;   ///< Of an element.
  std::uint8_t levels = 0;  ///< Which of its latch's, for a nest or a ring.

  Kind kind() const { return static_cast<Kind>(form & vector_descriptor::kind_bits); }
  bool has(Word flags) const { return (form & flags) != 0; }
  bool in_memory() const { return kind() >= Kind::memory && kind() <= Kind::ring; }
  bool has_levels() const { return kind() == Kind::nest || kind() == Kind::ring; }
  bool is_channel() const { return kind() >= Kind::input; }
  bool is_socket() const { return kind() == Kind::input || kind() == Kind::output; }

  // In words.
  std::int32_t address() const { return place / 2; }
  std::int32_t stride() const { return static_cast<std::int16_t>(step) / 2; }
};

/// Of a nest, from the inside out. A ring keeps its bounds here.
struct Levels {
  std::array<Word, max_vector_ranges> lengths;
  std::array<Word, max_vector_ranges> counts;
  /// Bytes from the element before, when a level steps. The first is for when all have run out.
  std::array<Word, max_vector_ranges> jumps;

  Word& ring_start() { return lengths[0]; }
  Word& ring_end() { return lengths[1]; }
};

/// Its Levels lie directly behind it, as many as an operation of the kernel can need.
struct Latch {
  /// A fast path, or none.
  enum class Way : std::uint8_t { general, block, send, receive };

  std::array<Course, 4> courses;  ///< The destination, and then the sources.
  std::uint32_t done = 0;
  std::uint32_t total = 0;
  Word index = 0;
  Word on_end = 0;
  Word on_control = 0;
  Word group = 1;   ///< The most elements in a turn,
  Word cycles = 1;  ///< and how long that takes.
  Way way = Way::general;
  bool owes_flip = false;

  static constexpr std::size_t bytes(int levels) { return sizeof(Latch) + levels * sizeof(Levels); }
  /// Itself, and the levels that it uses.
  std::span<const unsigned char> as_bytes() const {
    return {reinterpret_cast<const unsigned char*>(this),
            bytes(static_cast<int>(std::ranges::count_if(courses, &Course::has_levels)))};
  }
  Levels& levels_of(const Course& course) {
    return reinterpret_cast<Levels*>(this + 1)[course.levels];
  }

  bool has_channel() const { return std::ranges::any_of(courses, &Course::is_channel); }

  /// The elements for which a course goes on by its plain step.
  std::uint32_t left_in_row(const Course& course) {
    if (course.kind() == Course::Kind::nest) {
      const Levels& levels = levels_of(course);
      return levels.lengths[0] - levels.counts[0];
    }
    if (course.kind() != Course::Kind::ring || course.stride() <= 0)
      return std::numeric_limits<std::uint32_t>::max();
    return std::max((levels_of(course).ring_end() - course.place - 1) / course.step, 0) + 1;
  }

  /// Those for which every course does. No turn goes further.
  std::uint32_t left_in_row() {
    std::uint32_t left = total - done;
    for (const Course& course : courses) left = std::min(left, left_in_row(course));
    return left;
  }

  /// Moves a course in memory on by at least one element, and at most to the end of its row.
  void advance(Course& course, std::uint32_t elements) {
    course.place += elements * course.step;
    if (course.kind() == Course::Kind::memory) return;
    Levels& levels = levels_of(course);
    if (course.kind() == Course::Kind::ring) {
      if (course.place >= levels.ring_end())
        course.place -= levels.ring_end() - levels.ring_start();
      return;
    }
    levels.counts[0] += elements;
    if (levels.counts[0] < levels.lengths[0]) return;
    int level = 0;
    do {
      levels.counts[level++] = 0;
    } while (level < max_vector_ranges && ++levels.counts[level] == levels.lengths[level]);
    course.place += levels.jumps[level % max_vector_ranges] - course.step;
  }
};
static_assert(std::has_unique_object_representations_v<Latch>, "latches are compared as bytes");

/// A latch outside a tile. Levels that it does not use are left as they are.
struct LooseLatch {
  Latch latch;
  std::array<Levels, 4> levels;
};

/// What an operation has made of its descriptors.
struct Opened {
  LooseLatch loose;
  bool asynchronous = false;
  Word microthread = vector_descriptor::unnamed;  ///< It stays so if nothing says which.
};

/// How a turn has ended an operation, if it has.
struct Stop {
  enum class Cause : std::uint8_t { none, done, control, shortage };
  Cause cause = Cause::none;
  std::uint8_t operand = 0;  ///< The input with the control wavelet, or the FIFO that fell short.
};

/// The words that an operation has found a FIFO to lack; 0 once its action has been taken.
struct FifoWants {
  std::uint8_t data = 0;
  std::uint8_t room = 0;
};

}  // namespace weft::fabric
