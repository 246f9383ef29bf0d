// Descriptors: values that say where an operand's elements come from or go to, and how far it has
// got. They let one instruction serve a socket on one PE and an array on the next.
//
// A descriptor is four words of ordinary storage, so plain moves make, copy and rewind it:
//
//     word 0      which of Kernel::shapes it has, from 1; a descriptor of zeros names nothing
//     word 1      the address of the array that a walk goes through
//     words 2, 3  its place: how many elements of the walk have been used
//
// An operand of the kind `descriptor` stands for the next element, and moves the place on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/instruction.hpp"

namespace weft {

inline constexpr int descriptor_words = 4;
inline constexpr int descriptor_array_word = 1;
inline constexpr int descriptor_place_word = 2;
inline constexpr int max_shapes = 0xffff;

/// The first two words of a descriptor, as one 32-bit value.
constexpr Bits descriptor_head(int shape, std::int32_t array_address = 0) {
  return static_cast<Bits>(shape + 1) | static_cast<Bits>(array_address) << 16;
}

/// What is known of a descriptor before the run.
struct DescriptorShape {
  struct Level {
    std::int32_t extent = 1;  ///< That of the outermost level does not matter: it never ends.
    std::int32_t stride = 0;  ///< Words.
  };
  std::string name;  ///< Of the array or channel, for messages.
  Operand channel;   ///< A socket or FIFO. If there is none, it is a walk through memory:

  Type type = Type::raw;      ///< Of the array's elements.
  std::int32_t elements = 0;  ///< In the array. A walk that leaves it is out of bounds.
  std::int32_t first = 0;     ///< Words from the array's address to the first element.
  std::vector<Level> levels;  ///< From one to `max_vector_ranges`, outermost first.

  /// Words from the array's address to the element at `place`.
  std::int64_t offset(std::uint32_t place) const {
    std::int64_t words = first;
    for (std::size_t level = levels.size() - 1; level > 0; --level) {
      words += std::int64_t{levels[level].stride} * (place % levels[level].extent);
      place /= levels[level].extent;
    }
    return words + std::int64_t{levels.front().stride} * place;
  }

  bool is_in_array(std::int64_t words) const {
    return words >= 0 && words < std::int64_t{elements} * words_of(type);
  }

  /// A walk that goes round and round counts each lap from 0, so that its place cannot overflow.
  std::uint32_t place_after(std::uint32_t place) const {
    if (levels.front().stride != 0) return place + 1;
    std::uint64_t lap = 1;
    for (std::size_t level = 1; level < levels.size(); ++level) lap *= levels[level].extent;
    return place + 1 == lap ? 0 : place + 1;
  }
};

}  // namespace weft
