// What a name, an element or a field stands for.
#pragma once

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class PlaceChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  Meaning resolve(const ast::Expr& expression);
  Meaning resolve_target(const ast::Expr& target);
  ExprPtr scalar_target(const ast::Expr& target);
  /// A variable or a part of one, with or without `&` before it.
  Object object_of(const ast::Expr& expression);
  Channel channel_of(const ast::Expr& expression);
  /// What `&m[i][j]` is as an array: all of `m` in one run, counted from that element.
  Object counted_from(const ast::Expr& element);

 private:
  ExprPtr typed_send(const ast::Expr& target);
  ExprPtr index_of(const ast::Expr& element);
  Meaning resolve_name(const ast::Expr& name);
  Meaning resolve_member(const ast::Expr& member);
};

/// The field that `member` names. Throws Error.
const Field& field_named(const Record& record, const ast::Expr& member);

}  // namespace weft::tungsten
