// Seeded values that depend only on a cell's number, so that threads can fill a field in any order.
#pragma once

#include <cstdint>

namespace weft::host {

/// An odd multiple of 2^-24 below 1, from the cell's output of SplitMix64 (Steele, Lea and Flood).
constexpr float random_value(std::uint64_t seed, std::uint64_t cell) {
  std::uint64_t bits = seed + (cell + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  bits ^= bits >> 31;
  return static_cast<float>(bits >> 40 | 1) * 0x1p-24F;
}

}  // namespace weft::host
