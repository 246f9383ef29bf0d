// The typed tree: a kernel for one set of params, with names resolved, constants folded, dead
// branches dropped and every call expanded in place. Nothing has an address yet.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "image/arithmetic.hpp"
#include "image/kernel.hpp"

namespace weft::tungsten {

struct Expr;
struct Stmt;
struct Record;
using ExprPtr = std::shared_ptr<const Expr>;
using StmtPtr = std::shared_ptr<Stmt>;
using Statements = std::vector<StmtPtr>;

/// The type of a number with a point, and of an untyped read that nothing else gives a type.
inline constexpr Type default_float = Type::f32;

/// A scalar or a record, or an array of either.
struct DataType {
  Type scalar = Type::raw;  ///< Means nothing beside a record.
  const Record* record = nullptr;
  std::vector<std::int32_t> shape;

  bool is_scalar() const { return record == nullptr && shape.empty(); }
  bool is_descriptor() const;
  bool has_elements_of(const DataType& other) const {
    return record == other.record && scalar == other.scalar;
  }
  std::int32_t element_words() const;
  std::int32_t words() const;
  int alignment() const;
  /// Without its first dimension.
  DataType row() const;
  friend bool operator==(const DataType&, const DataType&) = default;
};

struct Field {
  std::string name;
  Span span;
  DataType type;
  std::int32_t offset = 0;
};

struct Record {
  std::string name;
  bool is_union = false;
  bool is_descriptor = false;  ///< `u64`, whose words are the machine's and not fields.
  std::vector<Field> fields;
  std::map<std::string, std::size_t> positions;  ///< Of the fields, by name.
  std::int32_t words = 0;
  int alignment = 1;
  int depth = 1;             ///< Of records inside one another.
  std::int64_t members = 0;  ///< Its fields, and theirs.
};

/// "sp[4][4]"
std::string to_string(const DataType& type);

struct Variable {
  /// A value that is loaded before the run.
  struct Initial {
    std::int32_t offset = 0;
    Type type = Type::raw;
    Bits bits = 0;
  };

  std::string name;
  Span span;
  DataType type;
  bool file_level = false;
  bool in_memory = false;          ///< Or else in registers, while its block runs.
  bool is_index = false;           ///< Of a range: only its loop changes it.
  bool holds_address = false;      ///< Has been given a value that comes from some `.base`.
  bool hosts_wide_values = false;  ///< Something with 32-bit values lies over it.
  /// Words from the start of `host`, or from 0 without one.
  std::optional<std::int32_t> address;
  Variable* host = nullptr;
  /// The variable that `address(&…)` names, and the words from its start. It may itself lie over
  /// `host`.
  const Variable* named_host = nullptr;
  std::int32_t named_offset = 0;
  std::optional<int> bank;
  std::vector<Initial> initial;
  std::optional<Bits> known;  ///< Of a scalar that rests on a call: see check/constants.hpp.
};

struct Index {
  ExprPtr value;
  std::int32_t bound = 0;
  std::int32_t stride = 0;
};

/// A part of a variable. Indices that are known to be in bounds are folded into the offset.
struct Place {
  Variable* variable = nullptr;
  std::int32_t offset = 0;
  std::vector<Index> indices;
  bool in_struct = false;
};

struct Expr {
  enum class Kind : std::uint8_t {
    constant,  ///< bits, exact
    load,      ///< place
    /// channel: a receive or pop, or as a target a send or push. If that is a descriptor, its value
    /// indexes Tree::descriptors, and place.variable is the array that an iterator walks.
    channel,
    shape,      ///< The first two words of a descriptor for the socket or FIFO `channel`.
    base,       ///< The address of place.variable.
    operation,  ///< op on the operands, worked out in `domain`
    recast,     ///< The operand's bits as `type`: free.
    select,     ///< operands[0] ? operands[1] : operands[2]
    call,       ///< Runs `body`, and gives place.variable, if there is one.
  };
  Kind kind = Kind::constant;
  Type type = Type::i32;
  Span span;
  Bits bits = 0;
  /// An integer constant as it would be had nothing wrapped: see unwrapped.hpp.
  std::optional<std::int64_t> exact;
  Place place;
  Operand channel;
  Op op = Op::move;
  Type domain = Type::i32;
  std::vector<ExprPtr> operands;
  bool nominal = false;   ///< A recast that only notes the 16-bit type of what does not wrap.
  bool reversed = false;  ///< `a > b` is held as `b < a`, but `a` is still worked out first.
  StmtPtr body;
  std::vector<StmtPtr> arguments;       ///< These declare and fill the parameters, before `body`.
  std::vector<const Variable*> arrays;  ///< Those that are passed to it.
  const void* function = nullptr;       ///< The same for all expansions of one function.
  bool is_inline = true;

  /// Made only of bare numbers and untyped reads, and waiting for its place to give it a type.
  /// No such expression is left in a finished tree.
  bool untyped = false;
  /// Integer arithmetic on an untyped read, as it is in a place that needs an `sp`: `s[] / N`.
  ExprPtr as_real;
  // These three cover the operands and indices too.
  bool has_call = false;
  bool has_channel = false;
  bool may_fault = false;

  bool is_constant() const { return kind == Kind::constant; }
  /// Of an integer constant: its value in its type.
  std::int64_t held() const { return as_integer(type, bits); }
  bool is_described() const {
    return kind == Kind::channel && channel.kind == Operand::Kind::descriptor;
  }
  bool has_effects() const { return has_call || has_channel; }
};

struct Stmt {
  enum class Kind : std::uint8_t {
    block,     ///< body
    declare,   ///< `variable` lives to the end of the block. A register starts as `value`, if any.
    assign,    ///< target = value, where target is a load, a channel or a base
    evaluate,  ///< value, for its effects
    send_control,  ///< target, value
    flip,          ///< target
    branch,        ///< if (value) body[0] else body[1]
    /// body[0], unless a move has laid `target` over something else that it reads; then body[1].
    /// The choice is free: see overlap.hpp.
    unless_overlapping,
    repeat,    ///< while (value) body[0]
    forever,   ///< body[0]
    range,     ///< variable in [value, high, step) body[0]; endless without `high`
    parallel,  ///< Each of body is a branch.
    spawn,     ///< body[0]
    phase,     ///< text, body[0]
    leave_loop,
    leave_function,  ///< target = value first, if it has them
    print,           ///< parts
    assertion,       ///< value, parts
  };
  struct Part {
    std::string text;
    ExprPtr value;
    bool in_place = false;  ///< An element that nothing changes before the message is made.
  };

  Kind kind = Kind::block;
  Span span;
  ExprPtr target;
  ExprPtr value;
  ExprPtr high;
  ExprPtr step;  ///< Null for 1.
  Variable* variable = nullptr;
  std::vector<StmtPtr> body;
  std::string text;
  std::vector<Part> parts;
  bool renames = false;     ///< An assignment that is free if it only copies a scalar.
  bool keeps_sum = false;   ///< It adds a term to a sum that stays in the accumulator.
  bool chains = false;      ///< It leaves the total of a chained sum in the accumulator.
  bool scalar = false;      ///< A range that must not become a vector instruction.
  bool dispatches = false;  ///< A `forever` round a `dispatch`.
  bool wakes = false;       ///< It takes a `dispatch`'s wavelet, which the hardware hands over.

  bool is_empty() const { return kind == Kind::block && body.empty(); }
  /// Of a range: those of `value`, `high` and `step` that it has.
  std::vector<ExprPtr> bounds() const;
};

struct SocketDeclaration {
  std::string name;
  Span span;
  bool may_receive = true;
  bool may_send = true;
  std::optional<std::int64_t> input_queue;
  std::optional<std::int64_t> output_queue;
};

struct FifoDeclaration {
  std::string name;
  Type type = Type::raw;
  Place store;
  std::int32_t capacity = 0;
  Span span;
};

/// An iterator or a stream.
struct DescriptorDeclaration {
  Variable* holder = nullptr;  ///< A `u64` in registers of its own.
  Variable* array = nullptr;   ///< What an iterator walks; null for a stream.
  DescriptorShape walk;
};

/// Whether a sum over an outer loop may keep an array of totals.
enum class Room : std::uint8_t { ample, tight };

/// Owns what its nodes point to, so it can be moved but not copied.
struct Tree {
  StmtPtr main;
  Span end;          ///< Where the main thread ends.
  StmtPtr teardown;  ///< The handler, if there is one.
  std::deque<Variable> variables;
  std::deque<Record> records;
  std::vector<const Variable*> file_variables;  ///< In order of declaration.
  /// Memory in place of the machine's registers that only hold what they are given.
  std::vector<Variable*> plain_registers;
  Variable* accumulator = nullptr;  ///< Only if some sum is chained.
  std::vector<SocketDeclaration> sockets;
  std::vector<FifoDeclaration> fifos;
  std::vector<DescriptorDeclaration> descriptors;
  std::vector<SocketFilter> filters;
  std::vector<Diagnostic> remarks;  ///< Warnings and notes.
  Room room = Room::ample;
  bool moves_arrays = false;  ///< Some `.base` is assigned, perhaps in code that is still to come.
  bool has_stray_base = false;  ///< Some `.base` is given an address that may lie anywhere.
};

/// `u64`
DataType descriptor_type();

StmtPtr make(Stmt statement);
/// One statement for several; a lone one stands for itself.
StmtPtr block_of(std::vector<StmtPtr> statements, const Span& span);
/// An `if` with its two arms, or the one arm that a constant condition picks.
StmtPtr branch_of(const ExprPtr& condition, std::vector<StmtPtr> arms, const Span& span);
/// With a `start`, the variable is a scalar that begins as that.
StmtPtr declaration_of(Variable& variable, ExprPtr start = nullptr);

/// Whether `test` holds for the expression or any part of it. Does not look into calls.
bool any_part(const Expr& expression, const std::function<bool(const Expr&)>& test);
bool comes_from_base(const Expr& expression);
/// A stream may stand for a walk through any memory.
bool reads_stream(const Expr& expression);
bool mentions(const Expr& expression, const Variable* variable);
using Variables = std::set<const Variable*>;
/// All that the statement reads or writes, within its calls too.
Variables variables_of(const Stmt& statement);
/// Visits the statement and all within it, those of expanded calls too.
void for_each_statement(const Stmt& statement, const std::function<void(const Stmt&)>& visit);
/// Whether every path through the statement ends in a `break` or `return`.
bool always_leaves(const Stmt& statement);
/// Whether the statement, once it is under way, runs for ever.
bool never_ends(const Stmt& statement);

}  // namespace weft::tungsten
