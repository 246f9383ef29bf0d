// The one table of a profile's keys: where each number goes in a MachineSpec, and its range.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/diagnostic.hpp"
#include "machine/machine_spec.hpp"

namespace weft {

inline constexpr std::size_t max_queues = 32;   ///< Of each kind, on one PE.
inline constexpr int max_queue_wavelets = 255;  ///< See MachineSpec::queue_wavelets.

/// What a profile or a tuning says of one key.
struct Setting {
  std::vector<std::int64_t> numbers;  ///< One, unless the key takes a list.
  std::string basis = "user";
  std::string note;
  Span span;
};

struct MachineKey {
  std::string_view name;
  std::variant<int*, std::vector<int>*> field;
  int min = 0;  ///< Of the number, or of each in a list.
  int max = 0;
  /// For a key that is younger than release 0.1: the value that a profile means by leaving it out.
  std::optional<int> implied;

  bool takes_list() const { return std::holds_alternative<std::vector<int>*>(field); }

  /// Stores the setting in the field, and returns it as a fact. Throws Error if it is out of range.
  MachineFact assign(const Setting& setting) const;
};

/// Every key, in the order of a profile, bound to the fields of `machine`.
std::vector<MachineKey> keys_of(MachineSpec& machine);

}  // namespace weft
