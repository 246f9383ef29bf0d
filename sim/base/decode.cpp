// From bytes to text. ICU does the converting, and no other file calls its converters.
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "base/input.hpp"

namespace weft {
namespace {

/// What a byte order mark says, or the zeros that UTF-16 has in one half of each ASCII character.
/// Statistical detectors fail on tables, which hold little language: ICU's takes "1 2" with a
/// non-breaking space for Cyrillic, and uchardet takes "température" in UTF-8 for a Mac encoding.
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

/// ICU calls this with the bytes that are not UTF-8.
void read_as_windows_1252(const void* /*context*/, UConverterToUnicodeArgs* output,
                          const char* bytes, std::int32_t length, UConverterCallbackReason reason,
                          UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;  // The converter is only being reset or closed.
  const icu::UnicodeString text(bytes, length, "windows-1252");
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(output, text.getBuffer(), text.length(), 0, status);
}

/// Appends the bytes to `text` as UTF-8. Returns false if it had to stop short.
bool convert_to_utf8(std::string_view bytes, std::string& text) {
  const std::string_view encoding = encoding_of(bytes);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(std::string(encoding).c_str(), &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  ucnv_setToUCallBack(from.getAlias(),
                      encoding == "UTF-8" ? read_as_windows_1252 : UCNV_TO_U_CALLBACK_STOP, nullptr,
                      nullptr, nullptr, &status);
  std::array<char, 1 << 16> chunk;
  std::array<UChar, 1024> pivot;
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
  const char* next = bytes.data();
  for (bool more = U_SUCCESS(status) != 0; more; more = status == U_BUFFER_OVERFLOW_ERROR) {
    char* end = chunk.data();
    status = U_ZERO_ERROR;
    ucnv_convertEx(to.getAlias(), from.getAlias(), &end, end + chunk.size(), &next,
                   bytes.data() + bytes.size(), pivot.data(), &pivot_read, &pivot_written,
                   pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/1, &status);
    text.append(chunk.data(), end);
  }
  // What came just before a failure is still on its way.
  icu::UnicodeString(pivot_read, static_cast<int>(pivot_written - pivot_read)).toUTF8String(text);
  return U_SUCCESS(status) != 0;
}

/// Leaves '\n' for every line end, and none of the marks that stand round a text.
void tidy(std::string& text) {
  constexpr std::string_view mark = "\ufeff";
  std::size_t read = 0;
  // A tool that keeps the byte order mark as text, and then adds its own, leaves several.
  while (std::string_view(text).substr(read).starts_with(mark)) read += mark.size();
  std::size_t kept = 0;
  for (; read < text.size(); ++read) {
    if (text[read] == '\r' && text[read + 1] == '\n') continue;
    text[kept++] = text[read] == '\r' ? '\n' : text[read];
  }
  text.resize(kept);
  if (text.ends_with('\x1a')) text.pop_back();  // DOS's end-of-file mark.
}

}  // namespace

Source decode_text(std::string name, std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  const bool whole = bytes.empty() || convert_to_utf8(bytes, text);
  tidy(text);
  const std::size_t zero = text.find('\0');
  const bool binary = zero != std::string::npos;
  const auto stop = static_cast<std::uint32_t>(binary ? zero : text.size());
  if (binary || !whole) text.replace(stop, std::string::npos, "\ufffd");
  Source source = std::make_shared<SourceFile>(SourceFile{std::move(name), std::move(text)});
  if (whole && !binary) return source;
  fail(Code{"not-text"}, {source, stop, 3},
       binary ? "this is binary data, not text"
              : "this character is not valid Unicode; the file is damaged or was cut short");
}

}  // namespace weft
