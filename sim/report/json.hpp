// A JSON value as a small tree, so that only json.cpp need include the library that writes it.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace weft::report {

class Json {
 public:
  using List = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;  ///< Keeps its order.
  using Value = std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, List, Object>;

  // NOLINTBEGIN(google-explicit-constructor): reports are written as nested literals.
  Json() = default;
  Json(bool truth) : value_(truth) {}
  Json(std::integral auto number) : value_(static_cast<std::int64_t>(number)) {}
  Json(double number) : value_(number) {}
  Json(const char* text) : value_(std::string(text)) {}
  Json(std::string_view text) : value_(std::string(text)) {}
  Json(std::string text) : value_(std::move(text)) {}
  Json(List items) : value_(std::move(items)) {}
  Json(Object members) : value_(std::move(members)) {}
  // NOLINTEND(google-explicit-constructor)

  const Value& value() const { return value_; }

  /// Appends a member to an object.
  void add(std::string key, Json member);

  /// Always valid JSON: a number that is not finite becomes null, and bytes that are not UTF-8
  /// become U+FFFD. Ends in a newline.
  std::string text() const;
  /// Likewise, with no blanks and no newline.
  std::string compact_text() const;

 private:
  Value value_;
};

/// A list of `convert(item)` for each item.
template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json::List list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

template <class Items>
Json list_of(const Items& items) {
  return Json::List(items.begin(), items.end());
}

}  // namespace weft::report
