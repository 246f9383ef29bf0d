// From bytes to text. ICU does the converting, and no other file calls its converters.
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/input.hpp"
#include "base/text/unicode.hpp"

namespace weft {
namespace {

/// What a byte order mark says, or the zeros that UTF-16 has in one half of each ASCII character.
/// Statistical detectors fail on small tables, which hold little language. ICU's, even when held to
/// Unicode and Western encodings, takes a short table in Windows-1252 for UTF-16. uchardet,
/// enca and libmagic often miss UTF-16 without a mark.
std::string_view encoding_of(std::string_view bytes) {
  const std::string_view sample = bytes.substr(0, 4096);
  UErrorCode status = U_ZERO_ERROR;
  const auto length = static_cast<std::int32_t>(sample.size());
  if (const char* marked = ucnv_detectUnicodeSignature(sample.data(), length, nullptr, &status)) {
    return marked;
  }
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < sample.size(); ++i) zeros[i % 2] += sample[i] == 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (bytes.size() % 2 != 0 || more <= sample.size() / 4 || fewer > more / 8) return "UTF-8";
  return zeros[0] > zeros[1] ? "UTF-16BE" : "UTF-16LE";
}

}  // namespace

Source decode_text(std::string name, std::string_view bytes) {
  const std::string encoding(encoding_of(bytes));
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  std::string text;
  text.reserve(bytes.size());
  const char* next = bytes.data();
  for (UChar32 character = 0;;) {
    const char* start = next;
    const bool after_return = character == '\r';
    character = ucnv_getNextUChar(from.getAlias(), &next, bytes.data() + bytes.size(), &status);
    if (U_FAILURE(status) != 0 && next != start && encoding == "UTF-8") {
      icu::UnicodeString(start, static_cast<int>(next - start), "windows-1252").toUTF8String(text);
      status = U_ZERO_ERROR;
      continue;
    }
    if (U_FAILURE(status) != 0 || character == 0) break;
    // A tool that keeps the byte order mark as text, and then adds its own, leaves several.
    if ((character == U'\ufeff' && text.empty()) || (character == '\n' && after_return)) continue;
    append_utf8(text, character == '\r' ? '\n' : character);
  }
  const bool whole = status == U_INDEX_OUTOFBOUNDS_ERROR;  // ICU's word for the end of the bytes.
  if (text.ends_with('\x1a')) text.pop_back();             // DOS's end-of-file mark.
  if (!whole) text += "\ufffd";
  Source source = std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(text)});
  if (whole) return source;
  fail(Code{"not-text"}, {source, static_cast<std::uint32_t>(source->text.size() - 3), 3},
       U_SUCCESS(status) != 0
           ? "this is binary data, not text"
           : "this character is not valid Unicode; the file is damaged or was cut short");
}

}  // namespace weft
