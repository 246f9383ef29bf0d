#include "base/text/csv_parser.hpp"

#include <string>

namespace weft {

struct CsvParser::State {
  enum class Place { before_row, before_field, bare, quoted, after_quote };

  char separator;
  Place place = Place::before_row;
  std::string text;
  std::size_t kept = 0;  ///< Of the text, if the field ends now: less a last quote, and blanks.
  std::string ended;

  /// Whether the byte ends a field.
  bool take(char byte) {
    const bool ends_line = byte == '\n' || byte == '\r';
    if (place != Place::quoted && (ends_line || byte == separator)) {
      return end_field(ends_line ? Place::before_row : Place::before_field);
    }
    const bool blank = byte == ' ' || byte == '\t';
    if (place == Place::before_row || place == Place::before_field) {
      if (blank) return false;
      place = byte == '"' ? Place::quoted : Place::bare;
      if (byte == '"') return false;
    }
    append(byte, blank);
    return false;
  }

  void append(char byte, bool blank) {
    const bool quote = byte == '"' && place != Place::bare;
    const bool doubled = quote && place == Place::after_quote && text.back() == '"';
    if (!doubled) text += byte;
    if (quote && !doubled) {
      place = Place::after_quote;
      kept = text.size() - 1;
    } else if (!blank || place == Place::quoted) {
      if (place == Place::after_quote) place = Place::quoted;
      kept = text.size();
    }
  }

  /// Whether there was a field, which a blank line has not.
  bool end_field(Place next) {
    if (place == Place::before_row && next == Place::before_row) return false;
    ended.assign(text, 0, kept);
    text.clear();
    kept = 0;
    place = next;
    return true;
  }
};

CsvParser::CsvParser(char separator) : state_(new State{separator}) {}

CsvParser::~CsvParser() = default;

CsvParser::Field CsvParser::feed(std::string_view piece) {
  bool ended = false;
  for (const char byte : piece) ended |= state_->take(byte);
  return ended ? Field(state_->ended) : std::nullopt;
}

CsvParser::Field CsvParser::finish() {
  return state_->end_field(State::Place::before_row) ? Field(state_->ended) : std::nullopt;
}

}  // namespace weft
