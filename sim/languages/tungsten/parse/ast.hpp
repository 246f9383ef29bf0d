// A kernel as it is written. Names are not resolved, and nothing here depends on params.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "image/instruction.hpp"
#include "languages/tungsten/compiler.hpp"

namespace weft::tungsten {
namespace ast {

struct Expr;
struct Stmt;
struct Record;
using ExprPtr = std::shared_ptr<const Expr>;
using StmtPtr = std::shared_ptr<const Stmt>;

struct Expr {
  enum class Kind : std::uint8_t {
    integer,
    real,
    string,       ///< text
    name,         ///< text
    unary,        ///< text a
    binary,       ///< a text b
    conditional,  ///< a ? b : c
    cast,         ///< (text) a
    index,        ///< a[b]
    channel,      ///< a[]
    member,       ///< a.text
    call,         ///< text(a, b, …)
    braces,       ///< {a, b, …}
    designated,   ///< .text = a, within braces
    sum,          ///< ∑ a
    assign,       ///< a text= b, where text is an operator or nothing. Also `++a`.
    post_step,    ///< a++ or a--, where text is `+` or `-`
  };
  Kind kind = Kind::integer;
  Span span;
  std::string text;
  std::vector<ExprPtr> operands;
  std::int64_t integer = 0;
  float real = 0;
  int depth = 0;
};

struct TypeName {
  std::string name;  ///< Empty if no type is written, or for a record without a tag.
  Span span;
  bool is_tag = false;  ///< Written after `struct` or `union`.
  std::shared_ptr<const Record> definition;

  bool given() const { return !name.empty() || definition; }
};

struct SocketAttributes {
  bool may_receive = true;
  bool may_send = true;
  ExprPtr queue;
  ExprPtr input_queue;
  ExprPtr output_queue;
};

/// `name in [low, high)` or `name in [low, high, step)`. A loop over a named range has no bounds of
/// its own.
struct Range {
  std::string name;
  Span span;
  ExprPtr low;
  ExprPtr high;
  ExprPtr step;
};

/// How a sum uses the core's accumulator: `[[dot.state(…), dot.load(…)]]`.
struct Chain {
  bool continues = false;  ///< It starts from what the accumulator holds.
  bool assigns = true;     ///< Its result goes to the target as well.

  bool is_linked() const { return continues || !assigns; }
};

struct Declarator {
  std::string name;
  Span span;
  std::vector<ExprPtr> dimensions;  ///< Null for `[]`.
  ExprPtr address;
  ExprPtr bank;
  SocketAttributes socket;
  std::vector<Range> ranges;  ///< Those that an iterator walks; its initialiser is the element.
  ExprPtr initializer;
  std::string initializer_operator;  ///< `+` for `+=`, and so on.
};

struct Declaration {
  enum class Role : std::uint8_t {
    variable,
    constant,
    param,
    socket,
    fifo,
    iterator,
    stream,
    filter,
    alias
  };
  Role role = Role::variable;
  TypeName type;
  std::vector<Declarator> declarators;

  /// Whether what it declares is read with `[]`.
  bool is_channel() const { return role >= Role::socket && role <= Role::stream; }
};

struct Record {
  bool is_union = false;
  std::vector<Declaration> fields;
};

struct Function {
  std::string name;
  Span span;
  bool is_inline = false;
  std::vector<Declaration> parameters;  ///< Each has one declarator.
  TypeName result;
  StmtPtr body;
  std::set<std::string> assigned;  ///< Every name that the body assigns to.
};

struct Stmt {
  enum class Kind : std::uint8_t {
    block,        ///< body
    declaration,  ///< declaration
    let,          ///< ranges
    function,     ///< function; `main` is one too.
    expression,   ///< value
    branch,       ///< if (value) body[0] else body[1]
    repeat,       ///< while (value) body[0]
    forever,      ///< body[0]
    loop,         ///< ranges, body[0]
    parallel,     ///< body
    dispatch,     ///< dispatch(value) { wavelet(declaration) body[0] }
    phase,        ///< text, body[0]
    reset,        ///< value
    teardown,     ///< body[0] is the handler.
    leave_loop,
    leave_function,  ///< value, if any
  };
  Kind kind = Kind::block;
  Span span;
  ExprPtr value;
  std::vector<StmtPtr> body;
  Declaration declaration;
  std::vector<Range> ranges;
  std::shared_ptr<const Function> function;
  std::string text;
  bool scalar = false;  ///< Marked `[[scalar]]`.
  Chain chain;          ///< For the sums in `value`.
};

/// A kernel with its imports in their places.
struct Program {
  Source source;
  std::vector<StmtPtr> statements;
  KernelInterface interface;
  bool imports_arch_header = false;
  bool moves_arrays = false;  ///< Some `.base` is assigned.
  bool chains_sums = false;
  std::vector<Diagnostic> notes;
};

struct BinaryOperator {
  std::string_view sign;
  int precedence = 0;  ///< As in C; higher binds tighter.
  Op op = Op::move;    ///< For `>` and `>=`, on the operands in reverse.
};
/// Null if no binary operator is written so.
const BinaryOperator* binary_operator(std::string_view sign);

/// The type that a word such as `sp` names.
/// Tungsten has the types before this one.
inline constexpr int builtin_type_count = static_cast<int>(Type::f16);
std::optional<Type> builtin_type(std::string_view word);
std::string_view type_name(Type type);
std::vector<std::string> builtin_type_names();

/// Throws the `unsupported` error if the word names a type that Weft lacks.
void refuse_unsupported(std::string_view word, const Span& span);

}  // namespace ast

using AstExpr = ast::Expr::Kind;
using AstStmt = ast::Stmt::Kind;
using Role = ast::Declaration::Role;

}  // namespace weft::tungsten
