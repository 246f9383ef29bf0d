// Types: their names, the sizes of arrays, and the layout of records.
#pragma once

#include <optional>
#include <string>

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class TypeResolver : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  Type scalar_type(const std::string& name, const Span& span);
  std::optional<Type> optional_scalar(const ast::TypeName& name);
  DataType base_type(const ast::TypeName& name);
  DataType declared_type(const ast::Declaration& declaration, const ast::Declarator& declarator);

 private:
  DataType named_type(const std::string& name, const Span& span, bool is_tag = false);
  const Record& define_record(const ast::TypeName& name);
  std::int32_t dimension(const ast::Expr& size);
};

}  // namespace weft::tungsten
