// The state machine under csv.hpp: libcsv's, or on the site one that a test holds to it.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

namespace weft {

class CsvParser {
 public:
  /// The text of a field. It lasts until the next call.
  using Field = std::optional<std::string_view>;

  explicit CsvParser(char separator);
  ~CsvParser();

  /// Reads on. Gives the last field that ended in this piece.
  Field feed(std::string_view piece);
  /// Gives the field that the end of the text has ended.
  Field finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
