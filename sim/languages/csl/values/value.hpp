// What an expression comes to. It may be known to the compiler, or only be found in the run, or be
// a struct with fields of both sorts.
#pragma once

#include <array>
#include <memory>
#include <variant>

#include "image/instruction.hpp"
#include "languages/csl/values/type.hpp"

namespace weft::csl {

/// In the order of Port, which their numbers follow.
inline constexpr std::array<std::string_view, 5> directions{"WEST", "EAST", "SOUTH", "NORTH",
                                                            "RAMP"};

struct Module;
struct Parts;
struct Place;
struct Variable;

/// A pointer that the compiler knows.
struct Address {
  std::shared_ptr<Variable> variable;
  std::int64_t offset = 0;  ///< Bytes.

  friend bool operator==(const Address&, const Address&) = default;
};

/// A function, or a pointer to one.
struct Function {
  const Node* declaration = nullptr;
  Module* module = nullptr;

  friend bool operator==(const Function&, const Function&) = default;
};

/// A value without parts that only the run knows.
struct Computed {
  Operand operand;
  /// Nothing else reads or writes the register. Otherwise it may be a variable, which can change.
  bool is_temporary = false;
};

struct Value {
  /// `void`; or all zeros, whatever the type, so that a large array costs nothing to declare.
  using Zero = std::monostate;
  using Text = std::shared_ptr<const std::string>;
  using Stored = std::shared_ptr<const Place>;  ///< An array or union, where it lies in the run.

  const Type* type = nullptr;
  /// An Int is also a bool, an enum or a handle. Parts are shared until one of them is assigned.
  std::variant<Zero, Int, double, const Type*, Text, Module*, Function, Address,
               std::shared_ptr<Parts>, Computed, Stored>
      content;

  template <class T>
  const T* get() const {
    return std::get_if<T>(&content);
  }
  const Parts* parts() const;
  bool is_known() const;
  bool is_zero() const { return get<Zero>() != nullptr; }

  // Of a value that is known.
  Int integer() const { return is_zero() ? 0 : std::get<Int>(content); }
  double real() const { return is_zero() ? 0 : std::get<double>(content); }
  std::string_view text() const {
    return is_zero() ? "" : std::string_view(*std::get<Text>(content));
  }

  /// The same content under another type.
  Value as(const Type* other) const { return {other, content}; }
};

struct Parts {
  std::vector<Value> values;
  bool are_known = true;
};

Value make_parts(const Type* type, std::vector<Value> values);
/// Of a value that is not Stored.
Value part_of(const Value& whole, std::int64_t part);
/// Whether a part can be assigned without copying them all.
bool owns_parts(const Value& whole);
/// Of one that is known: the part, ready to be assigned.
Value& own_part(Value& whole, std::int64_t part);

// Of known values.
bool same(const Value& a, const Value& b);
std::uint64_t hash_of_value(const Value& value);
/// As `@comptime_print` shows it.
std::string to_string(const Value& value);

struct Variable {
  std::string name;
  Span span;
  const Type* type = nullptr;
  /// What a constant or a compile-time variable is. For a global, what it is when the run starts.
  Value value;
  bool is_stored = false;  ///< It lies in storage and may change there, so `value` does not say.
  bool is_const = false;
  bool is_global = false;
  int alignment = 0;
  int branch_depth = 0;  ///< Of a compile-time variable: the run-time branches around it.
  /// The register that points at its function's share of the stack, and the bytes from there.
  std::optional<std::pair<Operand, std::int64_t>> on_stack;
};

/// Where a value lies: in a variable, or where a pointer that only the run knows leads.
struct Place {
  const Type* type = nullptr;
  std::shared_ptr<Variable> variable;
  Operand pointer;          ///< Without a variable: an address in bytes, immediate or direct.
  std::int64_t offset = 0;  ///< Bytes.
  std::vector<Subscript> subscripts;  ///< Those that only the run knows. Their strides are bytes.
  bool is_const = false;

  Place part(std::int64_t index) const;
};

}  // namespace weft::csl
