// A struct that configures a builtin, read by the names of its fields.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

class Settings {
 public:
  using Names = std::initializer_list<std::string_view>;

  Settings(Unit& unit, Value record);

  /// Warns of any field that is not among these.
  void allow(Names names) const;

  bool has(std::string_view name) const { return get(name).has_value(); }
  /// Nothing if the field is missing, or is `{}`.
  std::optional<Value> get(std::string_view name) const;
  Value require(std::string_view name) const;
  /// False if it is missing.
  bool flag(std::string_view name) const;
  /// One that is known, from 0 to `most`.
  std::optional<Int> integer(std::string_view name, Int most) const;
  /// For a field such as `.{ .high = true }`: which of the names it has.
  std::optional<int> choice(std::string_view name, Names names) const;

 private:
  Value known(std::string_view name, const Value& value) const;

  Unit& unit_;
  Value record_;
};

}  // namespace weft::csl
