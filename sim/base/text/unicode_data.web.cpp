#include "base/text/unicode_data.hpp"

#include <emscripten/em_js.h>

#include <cstdint>
#include <vector>

// clang-format off
/// A bit for each Property, in their order. EM_JS halves backslashes once more than C++ does.
EM_JS(int, browser_properties, (char32_t character), {
  const classes = ["White_Space", "Cc", "Cc Zl Zp Bidi_Control", "Ll", "L M No"];
  const text = String.fromCodePoint(character);
  const has = (name) => new RegExp("\\\\p{" + name + "}", "u").test(text);
  return classes.reduce((bits, names, i) => bits | names.split(" ").some(has) << i, 0);
});

/// Returns the length of the text, in which each damaged character has become U+FFFD.
EM_JS(std::size_t, browser_decode,
      (const char* bytes, std::size_t size, const char* encoding, char* text, std::size_t room), {
  const decoder = new TextDecoder(UTF8ToString(encoding), { ignoreBOM: true });
  const decoded = decoder.decode(HEAPU8.subarray(bytes, bytes + size));
  return new TextEncoder().encodeInto(decoded, HEAPU8.subarray(text, text + room)).written;
});
EM_JS_DEPS(unicode_data, "$UTF8ToString");
// clang-format on

namespace weft::unicode_data {

bool has(char32_t character, Property property) {
  constexpr char32_t characters = 0x110000;
  constexpr std::uint8_t not_asked = 0xff;
  static std::vector<std::uint8_t> known(characters, not_asked);  // The browser is slow to ask.
  if (character >= characters) return false;
  if (known[character] == not_asked) known[character] = browser_properties(character);
  return (known[character] >> static_cast<int>(property) & 1) != 0;
}

const char* marked_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return "UTF-8";
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  return bytes.starts_with("\xfe\xff") ? "UTF-16BE" : nullptr;
}

Conversion to_utf8(std::string_view bytes, const char* encoding) {
  std::string text(3 * bytes.size(), 0);  // No byte gives more than three.
  text.resize(browser_decode(bytes.data(), bytes.size(), encoding, text.data(), text.size()));
  const std::size_t damage = text.find("\ufffd");
  return {text.substr(0, damage), damage == std::string::npos};
}

}  // namespace weft::unicode_data
