// Keeps one copy of each distinct value and numbers them, so that a loop over a million like PEs
// stores what they share once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

namespace weft::linker {

template <class... Fields>
std::size_t hash_of(const Fields&... fields) {
  constexpr std::size_t golden_ratio = 0x9e3779b97f4a7c15;
  std::size_t hash = 0;
  ((hash = (hash ^ (hash >> 29) ^ std::hash<Fields>{}(fields)) * golden_ratio), ...);
  return hash;
}

/// Hashes a value by its own `hash()`.
struct OwnHash {
  template <class T>
  std::size_t operator()(const T& value) const {
    return value.hash();
  }
};

/// Numbers run from 0 in order of first sight. References to values stay valid. With millions of
/// values, std::unordered_map is several times slower.
template <class T, class Hash = OwnHash>
class Interner {
 public:
  Interner() = default;
  ~Interner() = default;
  Interner(Interner&&) noexcept = default;
  Interner& operator=(Interner&&) noexcept = default;
  Interner(const Interner&) = delete;  // What points into the original would not follow.
  Interner& operator=(const Interner&) = delete;

  std::uint32_t intern(const T& value) {
    if (2 * values_.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(hash_of(Hash{}(value)) >> 32);
    Slot& slot =
        probe(hash, [&](Slot at) { return at.hash == hash && values_[at.number] == value; });
    if (slot.number == vacant) {
      slot = {hash, size()};
      values_.push_back(value);
    }
    return slot.number;
  }

  const T& operator[](std::uint32_t number) const { return values_[number]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = vacant;
  };

  /// The first slot from the hash's own that matches or is vacant.
  template <class Test>
  Slot& probe(std::uint32_t hash, Test matches) {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.number == vacant || matches(slot)) return slot;
    }
  }

  void grow() {
    const std::size_t count = std::max<std::size_t>(2 * slots_.size(), 16);
    for (const Slot old : std::exchange(slots_, std::vector<Slot>(count))) {
      if (old.number != vacant) probe(old.hash, [](Slot /*taken*/) { return false; }) = old;
    }
  }

  std::deque<T> values_;
  std::vector<Slot> slots_;  ///< A power of two of them, at most half taken.
};

}  // namespace weft::linker
