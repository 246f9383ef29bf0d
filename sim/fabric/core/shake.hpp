// The seeded delays with which `--shake` looks for programs that rely on lucky timing.
#pragma once

#include <cstdint>

#include "base/geometry.hpp"
#include "base/ids.hpp"

namespace weft::fabric {

inline std::uint64_t shake_hash(std::uint64_t seed, Coord pe, Cycle cycle) {
  std::uint64_t hash = seed;
  for (const std::int64_t part : {std::int64_t{pe.x}, std::int64_t{pe.y}, cycle}) {
    hash = (hash + part + 1) * 0x9e37'79b9'7f4a'7c15U;
    hash = (hash ^ hash >> 31) * 0xbf58'476d'1ce4'e5b9U;
    hash ^= hash >> 29;
  }
  return hash;
}

/// Cycles by which a turn that ends at `cycle` is drawn out: mostly none, often a few, and now and
/// then enough for a neighbor to get a whole step ahead.
inline int shake_delay(std::uint64_t seed, Coord pe, Cycle cycle) {
  const std::uint64_t hash = shake_hash(seed, pe, cycle);
  const auto draw = static_cast<int>(hash >> 32 & 0xff);
  if (hash % 16 == 0 || cycle == 0) return draw;
  return hash % 16 < 6 ? draw % 16 : 0;
}

}  // namespace weft::fabric
