// What takes Unicode's tables to answer. They are ICU's, or on the site the browser's.
#pragma once

#include <string>
#include <string_view>

namespace weft::unicode_data {

enum class Property {
  white_space,
  control,     ///< The category Cc.
  command,     ///< The categories Cc, Zl and Zp, and Bidi_Control.
  lower_case,  ///< The category Ll.
  in_names,    ///< The categories L, M and No.
};

bool has(char32_t character, Property property);

/// The encoding that a byte order mark at the start names, or null.
const char* marked_encoding(std::string_view bytes);

struct Conversion {
  std::string text;   ///< In UTF-8. A byte order mark is kept.
  bool whole = true;  ///< If not, the text ends before the first damaged character.
};

Conversion to_utf8(std::string_view bytes, const char* encoding);

}  // namespace weft::unicode_data
