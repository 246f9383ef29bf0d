// Initialisers, and the assignment of whole arrays and records.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "languages/tungsten/check/context.hpp"

namespace weft::tungsten {

class InitializerChecker : CheckerPart {
 public:
  using CheckerPart::CheckerPart;

  void initialize(const Object& object, const ast::Declarator& declarator, Statements& out);
  void assign_aggregate(const Object& object, const ast::Expr& value, Statements& out);
  /// The first dimension of `a[] = {…}`, whose rows are of type `row`.
  std::int64_t count_rows(const ast::Declarator& declarator, const DataType& row);

 private:
  /// One entry of a list in braces. A list or a `.field = …` has no meaning of its own.
  struct Item {
    const ast::Expr* written = nullptr;
    std::optional<Meaning> meaning;

    bool is_a(const DataType& type) const { return meaning && tungsten::is_a(*meaning, type); }
  };
  /// A part that an initialiser sets: a scalar to a value, or else to a copy of another object or
  /// of a channel's descriptor.
  struct Leaf {
    Object object;
    Meaning value;
  };
  using Leaves = std::vector<Leaf>;

  void assign_leaves(const Object& target, Leaves& leaves, const Span& span, Statements& out);
  StmtPtr clear_rest(const Object& target, const Leaves& leaves, const Span& span);
  Leaves leaves_of(const Object& object, const ast::Expr& written, const std::string& sign);
  Item item_of(const ast::Expr& written);
  std::vector<Item> items_of(const ast::Expr& list);
  void gather(const Object& object, const Item& item, Leaves& leaves);
  void take(const Object& part, std::span<const Item>& items, Leaves& leaves);
  void gather_items(const Object& object, std::span<const Item>& items, bool braced,
                    Leaves& leaves);
};

}  // namespace weft::tungsten
