// Keeps one copy of each distinct value and numbers them, so that a loop over a million like PEs
// stores what they share once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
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

/// Numbers run from 0 in order of first sight. References to values stay valid.
template <class T, class Hash = OwnHash>
class Interner {
 public:
  Interner() = default;
  ~Interner() = default;
  Interner(Interner&&) noexcept = default;
  Interner& operator=(Interner&&) noexcept = default;
  Interner(const Interner&) = delete;  // A copy would point into the original.
  Interner& operator=(const Interner&) = delete;

  std::uint32_t intern(const T& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, size());
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }

  const T& operator[](std::uint32_t number) const { return *values_[number]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }

 private:
  std::unordered_map<T, std::uint32_t, Hash> numbers_;
  std::vector<const T*> values_;
};

}  // namespace weft::linker
