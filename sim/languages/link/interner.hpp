// Keeps one copy of each distinct value and numbers them, so that a loop over a million like PEs
// stores what they share once.
#pragma once

#include <tsl/robin_set.h>

#include <cstdint>
#include <deque>
#include <memory>

namespace weft::linking {

template <class... Fields>
std::uint64_t hash_of(const Fields&... fields) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  ((hash = (hash ^ (hash >> 29) ^ std::hash<Fields>{}(fields)) * golden_ratio), ...);
  return hash;
}

/// Hashes a value by its own `hash()` if it has one. Only the upper half of a product is well
/// mixed.
struct Hash {
  std::uint32_t operator()(const auto& value) const {
    if constexpr (requires { value.hash(); })
      return value.hash() >> 32;
    else
      return hash_of(value) >> 32;
  }
};

/// Numbers run from 0 in order of first sight. References to values stay valid, even over a move.
template <class T>
class Interner {
 public:
  Interner() { numbers_.max_load_factor(0.8F); }

  std::uint32_t intern(const T& value) {
    if (const auto known = numbers_.find(value); known != numbers_.end()) return *known;
    values_->push_back(value);
    return *numbers_.insert(size() - 1).first;
  }

  const T& operator[](std::uint32_t number) const { return (*values_)[number]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(values_->size()); }

 private:
  /// The set holds only numbers. These hash and compare each as the value that it stands for.
  struct ValueHash {
    const std::deque<T>* values;

    std::size_t operator()(const T& value) const { return Hash{}(value); }
    std::size_t operator()(std::uint32_t number) const { return Hash{}((*values)[number]); }
  };
  struct SameValue {
    using is_transparent = void;
    const std::deque<T>* values;

    bool operator()(std::uint32_t a, const T& b) const { return (*values)[a] == b; }
    bool operator()(std::uint32_t a, std::uint32_t b) const { return a == b; }
  };

  std::unique_ptr<std::deque<T>> values_ = std::make_unique<std::deque<T>>();
  tsl::robin_set<std::uint32_t, ValueHash, SameValue, std::allocator<std::uint32_t>, true> numbers_{
      0, {values_.get()}, {values_.get()}};
};

}  // namespace weft::linking
