// Makes the variables and assignments of a typed tree, and keeps the tree within its limits. It
// knows nothing of names or of syntax.
#pragma once

#include <string>

#include "languages/tungsten/limits.hpp"
#include "languages/tungsten/tree/meaning.hpp"

namespace weft::tungsten {

class TreeBuilder {
 public:
  Tree& tree() { return tree_; }
  /// Counts one node of the tree against the limits.
  Nesting descend(const Span& span);
  Variable& new_variable(std::string name, const Span& span, DataType type);
  /// The index of a range.
  Variable& new_index(std::string name, const Span& span);
  Object new_object(std::string name, const Span& span, const DataType& type);
  ExprPtr scalar_of(const Meaning& meaning, const Span& span);
  /// How often `scalar_of` has given a Variable::known value in place of a load.
  int& known_reads() { return known_reads_; }
  /// A load, a channel or a base.
  ExprPtr target_of(const Meaning& meaning, const Span& span);
  StmtPtr assign(const ExprPtr& target, const ExprPtr& value, const Span& span);
  /// `target sign= value`, or a plain assignment if there is no sign.
  StmtPtr update(ExprPtr target, const std::string& sign, const ExprPtr& value, const Span& span);
  /// Works out a typed value now, and gives the means to read it later.
  ExprPtr keep(const ExprPtr& value, Statements& out);
  /// Works out now where the object is, so that it stays there however often it is used.
  void pin(Object& object, Statements& out);
  /// Runs the steps, and then works out the value.
  ExprPtr value_after(Statements steps, const ExprPtr& value, const Span& span);
  /// Assigns a value, or a whole object of the same type, to an object that is pinned.
  void copy(const Object& to, Meaning from, const Span& span, Statements& out);
  /// The `u64` in which an iterator or a stream keeps its descriptor.
  Object holder_of(const Channel& channel);
  Object copy_of(const Object& object, const std::string& name, const Span& span, Statements& out);
  /// A loop that copies an object, or without `from` fills it with zeros.
  StmtPtr copy_words(const Object& to, const Object* from, const Span& span);
  /// `1.0 / (NX * NY)` is right in every small test, and silently wrong once the product passes
  /// 32,767.
  void warn_if_wrapped(const Expr& value, Type used_as);

 private:
  void copy_descriptor(const Object& to, Meaning from, const Span& span, Statements& out);
  bool may_change_indices(const ExprPtr& value, const Expr& target) const;

  Tree tree_;
  int depth_ = 0;  ///< Of the node at hand.
  int size_ = 0;   ///< Nodes so far.
  int known_reads_ = 0;
};

}  // namespace weft::tungsten
