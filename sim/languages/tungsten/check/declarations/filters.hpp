// Counter filters, which thin out what a router hands to its core.
#pragma once

#include <map>
#include <string>

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class FilterChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  /// `filter name[counter] = {.limit = …, .maxpass = …, .socket = …}`
  void declare(const ast::Declaration& declaration, const ast::Declarator& declarator);

 private:
  using Fields = std::map<std::string, const ast::Expr*>;

  CounterFilter counter_of(const Fields& fields, const Span& span);
  std::int32_t count_in(const ast::Expr& field, std::int64_t lowest);
};

}  // namespace weft::tungsten
