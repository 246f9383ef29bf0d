// Keeps one copy of each distinct value and numbers them, so that a loop over a million like PEs
// stores what they share once.
#pragma once

#include <tsl/robin_set.h>

#include <cstdint>
#include <deque>
#include <memory>

namespace weft {

/// An integer stands for itself, since std::hash would cut it to the host's size_t.
template <class Field>
std::uint64_t bits_to_hash(const Field& field) {
  if constexpr (std::is_integral_v<Field>)
    return static_cast<std::uint64_t>(field);
  else
    return std::hash<Field>{}(field);
}

template <class... Fields>
std::uint64_t hash_of(const Fields&... fields) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  ((hash = (hash ^ (hash >> 29) ^ bits_to_hash(fields)) * golden_ratio), ...);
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
  Interner() {
    numbers_.max_load_factor(0.9F);
  }  // At the default, the set would be twice as large.

  std::uint32_t intern(const T& value) {
    store_->candidate = &value;
    const auto [number, is_new] = numbers_.insert(size());
    if (is_new) store_->values.push_back(value);
    return *number;
  }

  const T& operator[](std::uint32_t number) const { return store_->values[number]; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(store_->values.size()); }

 private:
  /// The set holds only numbers, and hashes and compares the values that they stand for. The next
  /// free number stands for the value that is being looked up, so that is copied only if it is new.
  struct Store {
    std::deque<T> values;
    const T* candidate = nullptr;

    const T& at(std::uint32_t n) const { return n < values.size() ? values[n] : *candidate; }
  };
  struct HashOfValue {
    const Store* store;
    std::size_t operator()(std::uint32_t number) const { return Hash{}(store->at(number)); }
  };
  struct SameValue {
    const Store* store;
    bool operator()(std::uint32_t a, std::uint32_t b) const { return store->at(a) == store->at(b); }
  };

  std::unique_ptr<Store> store_ = std::make_unique<Store>();
  tsl::robin_set<std::uint32_t, HashOfValue, SameValue, std::allocator<std::uint32_t>,
                 /*StoreHash=*/true>
      numbers_{0, {store_.get()}, {store_.get()}};
};

}  // namespace weft
