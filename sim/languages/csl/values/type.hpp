// The types of CSL. There is one object for each, so two types are equal if their addresses are.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "image/types.hpp"
#include "languages/csl/syntax/tree.hpp"

namespace weft::csl {

using MachineType = weft::Type;

struct Type;

struct Field {
  std::string name;  ///< Empty in a tuple.
  const Type* type = nullptr;
  std::int64_t offset = 0;  ///< Bytes.
  Int number = 0;           ///< Of a member of an enum.

  friend bool operator==(const Field&, const Field&) = default;
};

struct Type {
  enum class Kind : std::uint8_t {
    void_,
    never,  ///< Of an expression that jumps away.
    boolean,
    integer,
    floating,
    comptime_int,
    comptime_float,
    type,
    string,
    module,
    any,         ///< `anytype`. No value has this type, nor either of the next two.
    any_record,  ///< `comptime_struct`
    opaque,
    array,
    pointer,
    record,
    enumeration,
    function,
    range,
    handle,  ///< The number of a color, a queue, a register or the like.
    descriptor,
  };

  Kind kind = Kind::void_;
  std::string name;  ///< Of a type that is built in.
  int bits = 0;      ///< Of a number.
  bool is_signed = false;
  bool is_const = false;  ///< These two are of a pointer.
  bool is_many = false;
  bool is_union = false;
  bool is_packed = false;
  bool is_task = false;
  /// Of an array, a pointer or a range; the integer of an enum; the result of a function.
  const Type* element = nullptr;
  std::vector<std::int64_t> lengths;
  /// Those of a record, the members of an enum, or the parameters of a function. A range, a
  /// descriptor and an integer of more than 32 bits have the parts in which they are stored.
  std::vector<Field> fields;
  const Node* origin = nullptr;  ///< What declares a named record or an enum.

  // These follow from the rest.
  std::int64_t bytes =
      2;  ///< A type with no place in memory still has a size, to tell fields apart.
  int alignment = 2;
  int nesting = 0;
  bool is_comptime_only = false;
  bool needs_memory = false;  ///< It has an array or a union, which registers cannot hold.

  bool is(Kind other) const { return kind == other; }
  bool is_integer() const { return is(Kind::integer) || is(Kind::comptime_int); }
  bool is_float() const { return is(Kind::floating) || is(Kind::comptime_float); }
  bool is_wide() const { return is(Kind::integer) && bits > 32; }
  bool is_tuple() const { return is(Kind::record) && (fields.empty() || fields[0].name.empty()); }
  /// Whether its values are stored as several parts: elements or fields.
  bool has_parts() const {
    return is(Kind::array) || is(Kind::record) || is(Kind::range) || is(Kind::descriptor) ||
           is_wide();
  }
  std::int64_t part_count() const;
  const Type* part_type(std::int64_t part) const {
    return is(Kind::array) ? element : fields[part].type;
  }
  std::int64_t part_offset(std::int64_t part) const {
    return is(Kind::array) ? part * element->bytes : fields[part].offset;
  }
  std::optional<int> find_field(std::string_view field) const;
  /// What `@bitcast` sees of it; 0 if it has no such form.
  int bit_size() const;
  /// How the machine holds it, if it has no parts. A narrower integer is held in a word.
  MachineType held() const;

  friend bool operator==(const Type&, const Type&) = default;
};

/// As a source spells it.
std::string to_string(const Type* type);

class Types {
 public:
  Types();
  Types(const Types&) = delete;
  Types& operator=(const Types&) = delete;

  /// Works out the size and the offsets.
  const Type* intern(Type type);
  /// A type that is built in; null if there is none of this name.
  const Type* called(const std::string& name);
  std::vector<std::string> names() const;

  const Type* integer(int bits, bool is_signed);
  const Type* array(const Type* element, std::vector<std::int64_t> lengths);
  const Type* pointer(const Type* element, bool is_const = false, bool is_many = false);
  const Type* range(const Type* element);

 private:
  const Type* built_in(Type type);

  std::deque<Type> all_;
  std::unordered_multimap<std::uint64_t, const Type*> by_hash_;
  std::unordered_map<std::string, const Type*> by_name_;

 public:
  const Type *void_, *never, *boolean, *comptime_int, *comptime_float, *type, *string, *module;
  const Type *u8, *i16, *u16, *i32, *u32, *f16, *f32, *any_function;
  const Type *direction, *color, *local_task, *data_task, *control_task;
  const Type *input_queue, *output_queue, *microthread, *fifo;
  const Type *mem1d, *mem4d, *ring, *fabric_in, *fabric_out;
};

}  // namespace weft::csl
