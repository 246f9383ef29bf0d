// From bytes to text.
#include <algorithm>
#include <array>
#include <utility>

#include "base/input.hpp"
#include "base/text/unicode.hpp"
#include "base/text/unicode_data.hpp"

namespace weft {
namespace {

/// What a byte order mark says, or the zeros that UTF-16 has in one half of each ASCII character.
/// Statistical detectors fail on small tables, which hold little language. ICU's, even when held to
/// Unicode and Western encodings, takes a short table in Windows-1252 for UTF-16. uchardet,
/// enca and libmagic often miss UTF-16 without a mark.
const char* encoding_of(std::string_view bytes) {
  const std::string_view sample = bytes.substr(0, 4096);
  if (const char* marked = unicode_data::marked_encoding(sample)) return marked;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (bytes.size() % 2 != 0 || more <= sample.size() / 4 || fewer > more / 8) return "UTF-8";
  return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
}

/// Up to the first zero, with '\n' for each line end. A byte that is not UTF-8 is Windows-1252.
std::string plain_text(std::string_view utf8) {
  std::string text;
  text.reserve(utf8.size());
  char32_t previous = 0;
  for (CodePoint next; (next = decode_utf8(utf8)).value != 0; utf8.remove_prefix(next.length)) {
    const bool ends_return = std::exchange(previous, next.value) == '\r' && next.value == '\n';
    // A tool that keeps the byte order mark as text, and then adds its own, leaves several.
    if (ends_return || (next.value == U'\ufeff' && text.empty())) continue;
    if (next.valid) {
      append_utf8(text, next.value == '\r' ? '\n' : next.value);
    } else {
      text += unicode_data::to_utf8(utf8.substr(0, 1), "windows-1252").text;
    }
  }
  return text;
}

}  // namespace

Source decode_text(std::string name, std::string_view bytes) {
  unicode_data::Conversion converted;
  if (const char* encoding = encoding_of(bytes); std::string_view(encoding) != "UTF-8") {
    converted = unicode_data::to_utf8(bytes, encoding);
    bytes = converted.text;
  }
  const bool binary = bytes.find('\0') != std::string_view::npos;
  const bool whole = converted.whole && !binary;
  std::string text = plain_text(bytes);
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end-of-file mark.
  if (!whole) text += "\ufffd";
  Source source = std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(text)});
  if (whole) return source;
  fail(Code{"not-text"}, {source, static_cast<std::uint32_t>(source->text.size() - 3), 3},
       binary ? "this is binary data, not text"
              : "this character is not valid Unicode; the file is damaged or was cut short");
}

}  // namespace weft
