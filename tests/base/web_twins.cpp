#include "web_twins.hpp"

// In a namespace of their own, they can be linked beside the native ones.
#define weft weft_web                     // NOLINT(readability-identifier-naming)
#include "base/text/csv_parser.web.cpp"   // NOLINT(bugprone-suspicious-include)
#include "base/text/read_number.web.cpp"  // NOLINT(bugprone-suspicious-include)
#undef weft

FedFields fields_on_the_web(const std::string& text, char separator) {
  return fields_by<weft_web::CsvParser>(text, separator);
}

std::from_chars_result read_number_on_the_web(const std::string& text, double& value) {
  return weft_web::read_number(text.data(), text.data() + text.size(), value);
}
