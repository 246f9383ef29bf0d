// The walk over the syntax. See unit.hpp for how it serves both times.
#pragma once

#include "languages/csl/evaluate/unit.hpp"

namespace weft::csl {

// expressions.cpp

/// `hint` is the type that is wanted, if any is. It settles what would otherwise be open, as in
/// `if (c) 1 else 2`, but the value need not have it.
Value evaluate(Unit& unit, const Node& node, const Type* hint = nullptr);
/// Coerced to the type.
Value evaluate_as(Unit& unit, const Node& node, const Type* type);
/// In a comptime context.
Value evaluate_known(Unit& unit, const Node& node, const Type* hint = nullptr);
const Type* evaluate_type(Unit& unit, const Node& node);
Int evaluate_integer(Unit& unit, const Node& node, Int least, Int most);
std::string evaluate_string(Unit& unit, const Node& node);

/// Makes a node the one at hand, and counts the depth of the walk.
class Visit {
 public:
  Visit(Unit& unit, const Node& node);

 private:
  Scoped<const Node*> at_;
  Scoped<int> depth_;
};

// constructors.cpp

Value evaluate_type_form(Unit& unit, const Node& node);
Value evaluate_initializer(Unit& unit, const Node& node, const Type* hint);
Value evaluate_tensor_access(Unit& unit, const Node& node);
/// An anonymous struct; a tuple, if the names are empty.
Value make_record(Unit& unit, std::vector<std::pair<std::string, Value>> fields);
const Type* array_of(Unit& unit, const Type* element, std::vector<std::int64_t> lengths);

// references.cpp

/// What a name, a member, an element or a dereference stands for.
struct Reference {
  Value value;  ///< Unless it has a place.
  std::optional<Place> place;

  const Type* type() const { return place ? place->type : value.type; }
};
Reference refer(Unit& unit, const Node& node);
Value value_of(Unit& unit, const Reference& reference);
/// As value_of() what refer() gives, but quicker.
Value value_of_name(Unit& unit, const Node& node);
Place dereference(Unit& unit, const Value& pointer);
Reference member_of(Unit& unit, Reference whole, const std::string& name);
Reference element_of(Unit& unit, Reference whole, std::span<const Value> indices);
Value address_of(Unit& unit, const Reference& reference);
/// A pointer as it is, or else the address of what the node names.
Value pointer_at(Unit& unit, const Node& node);

// control.cpp

/// Declares a local variable, a parameter or what a loop captures.
void declare(Unit& unit, const Node& node, const Value& value, bool is_const = true);
/// A block, a branch, a loop, a jump, a declaration or an assignment.
Value evaluate_control(Unit& unit, const Node& node, const Type* hint);
/// `and` and `or`.
Value evaluate_connective(Unit& unit, const Node& node);
/// A function's body in the frame at hand. Returns what it returns.
Value evaluate_body(Unit& unit, const Node& function, const Type* result);
/// A loop of the run, over the indices below `count`.
void repeat(Unit& unit, const Value& count, const std::function<void()>& body);

// calls.cpp

/// Gives an argument, told the type that is wanted and whether it must be known.
using Arguments = std::function<Value(std::size_t index, const Type* type, bool is_comptime)>;
Value call(Unit& unit, const Value& callee, std::size_t count, const Arguments& arguments);
Value call(Unit& unit, const Value& callee, const std::vector<Value>& arguments);
/// The body of a task, in place.
void expand(Unit& unit, Function function, const std::vector<Value>& arguments);
/// Calls a function of the library that does what the machine has no instruction for.
Value call_support(Unit& unit, const std::string& name, const std::vector<Value>& arguments,
                   std::string_view library = "<weft/support>");
Value function_value(Unit& unit, Function function);
/// What a pointer to the function holds in the run.
int entry_of(Unit& unit, Function function);
/// Compiles every function that has been called and has no code yet.
void compile_callees(Unit& unit);

// modules.cpp

Module& import_module(Unit& unit, const File& file, Value params, const Span& imported_at);
/// What a layout has given as params. A module's globals belong to one kernel, so each function and
/// module in it is replaced by the unit's own.
Value adopted(Unit& unit, const Value& value);
/// By its index among the declarations.
Reference global_at(Unit& unit, Module& module, int index);
/// Null if the module declares no such name.
std::optional<Reference> find_global(Unit& unit, Module& module, const std::string& name);
std::vector<std::string> names_in(const Module& module);
/// Runs the `comptime` blocks of the modules whose blocks have not run, and of all that they
/// import.
void start_modules(Unit& unit);

}  // namespace weft::csl
