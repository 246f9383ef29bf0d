#include "base/text/unicode_data.hpp"

#include <unicode/uchar.h>
#include <unicode/ucnv.h>

#include <cstdint>

#include "base/text/unicode.hpp"

namespace weft::unicode_data {

bool has(char32_t character, Property property) {
  const auto point = static_cast<UChar32>(character);
  const auto in = [&](std::uint32_t categories) {
    return (U_GET_GC_MASK(point) & categories) != 0;
  };
  switch (property) {
    case Property::white_space: return u_isUWhiteSpace(point) != 0;
    case Property::control: return in(U_GC_CC_MASK);
    case Property::command:
      return in(U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK) ||
             u_hasBinaryProperty(point, UCHAR_BIDI_CONTROL) != 0;
    case Property::lower_case: return in(U_GC_LL_MASK);
    case Property::in_names: break;
  }
  return in(U_GC_L_MASK | U_GC_M_MASK | U_GC_NO_MASK);
}

const char* marked_encoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const auto length = static_cast<std::int32_t>(bytes.size());
  return ucnv_detectUnicodeSignature(bytes.data(), length, nullptr, &status);
}

Conversion to_utf8(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  Conversion done;
  for (const char* next = bytes.data();;) {
    const UChar32 character =
        ucnv_getNextUChar(from.getAlias(), &next, bytes.data() + bytes.size(), &status);
    if (U_FAILURE(status) != 0) break;
    append_utf8(done.text, character);
  }
  done.whole = status == U_INDEX_OUTOFBOUNDS_ERROR;  // ICU's word for the end of the bytes.
  return done;
}

}  // namespace weft::unicode_data
