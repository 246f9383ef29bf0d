// JSON whose objects keep their order. Write `Json{{"key", value}}` for an object, and
// `Json::object()` or `Json::array()` for an empty one: a plain `Json` is null.
#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace weft::output {

using Json = nlohmann::ordered_json;

/// Always valid JSON: a number that is not finite becomes null, and bytes that are not UTF-8 become
/// U+FFFD. Ends in a newline.
std::string indented_text(const Json& json);
/// Likewise, with no blanks and no newline.
std::string compact_text(const Json& json);

/// A list of `convert(item)` for each item.
template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace weft::output
