#include "base/text/csv_parser.hpp"

#include <csv.h>

#include <new>

namespace weft {
namespace {

void keep_field(void* text, std::size_t size, void* field) {
  static_cast<CsvParser::Field*>(field)->emplace(static_cast<const char*>(text), size);
}

}  // namespace

struct CsvParser::State : csv_parser {};

CsvParser::CsvParser(char separator) : state_(std::make_unique<State>()) {
  csv_init(state_.get(), 0);
  csv_set_delim(state_.get(), separator);
}

CsvParser::~CsvParser() { csv_free(state_.get()); }

CsvParser::Field CsvParser::feed(std::string_view piece) {
  Field field;
  csv_set_blk_size(state_.get(), csv_get_buffer_size(state_.get()) + 128);  // Doubles as it grows.
  csv_parse(state_.get(), piece.data(), piece.size(), keep_field, nullptr, &field);
  if (csv_error(state_.get()) != CSV_SUCCESS) throw std::bad_alloc();
  return field;
}

CsvParser::Field CsvParser::finish() {
  Field field;
  csv_fini(state_.get(), keep_field, nullptr, &field);
  return field;
}

}  // namespace weft
