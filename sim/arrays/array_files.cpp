#include "arrays/array_files.hpp"

#include <bit>

#include "arrays/number_text.hpp"
#include "base/input.hpp"
#include "base/safe_file.hpp"
#include "base/text/strings.hpp"

namespace weft {

static_assert(std::endian::native == std::endian::little, "Array::bytes are read in place");

namespace {

/// Raw values all but never consist of these bytes alone.
bool reads_as_table(std::string_view bytes) {
  constexpr std::size_t too_long_for_chance = 8;
  constexpr auto npos = std::string_view::npos;
  return bytes.size() >= too_long_for_chance &&
         bytes.find_first_not_of("0123456789+-.eE,; \t\r\n") == npos &&
         bytes.find_first_of("0123456789") != npos && bytes.find_first_of(",; \t\n") != npos;
}

}  // namespace

ArrayFormat array_format(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return ArrayFormat::npy;
  const bool text = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  return text ? ArrayFormat::csv : ArrayFormat::raw;
}

Array parse_raw(std::string_view name, std::string_view bytes, ElementType type) {
  if (bytes.size() % size_of(type) != 0) {
    fail(Code{"raw-size"}, {},
         "`{}` is read as raw {} values of {} bytes each, but it has {} bytes; for a "
         "text file, end its name in .csv",
         name, to_string(type), size_of(type), bytes.size());
  }
  return {type, {bytes.size() / size_of(type)}, std::string(bytes)};
}

Array parse_array(const std::filesystem::path& path, std::string_view bytes,
                  std::optional<ElementType> raw_type, std::vector<Diagnostic>* notes) {
  const std::string name = path.string();
  const ArrayFormat format = bytes.starts_with(npy_magic) ? ArrayFormat::npy : array_format(path);
  const bool as_raw = format == ArrayFormat::raw && raw_type;
  // Raw words may start with any bytes at all, so there the name must tell as well.
  const bool named_as_archive = name.ends_with(".npz") || name.ends_with(".xlsx");
  if (bytes.starts_with("PK\x03\x04") && (!as_raw || named_as_archive)) {
    fail(Code{"array-archive"}, {},
         "`{}` is a zip archive, such as an .npz or a workbook; save the one array "
         "with numpy.save, or as CSV",
         name);
  }
  if (format == ArrayFormat::npy) return parse_npy(name, bytes);
  if (!as_raw) return parse_csv(name, bytes, notes);
  if (notes != nullptr && reads_as_table(bytes)) {
    notes->push_back(warning(Code{"raw-text"}, {},
                             "`{}` is read as raw bytes, but looks like text; for a "
                             "table of numbers, end its name in .csv",
                             name));
  }
  return parse_raw(name, bytes, *raw_type);
}

Array read_array(const std::filesystem::path& path, std::optional<ElementType> raw_type,
                 std::vector<Diagnostic>* notes) {
  const std::size_t limit =
      array_format(path) == ArrayFormat::csv ? max_csv_bytes : max_array_bytes;
  return parse_array(path, read_file(path, limit), raw_type, notes);
}

std::string format_array(const Array& array, ArrayFormat format) {
  if (format == ArrayFormat::raw) return array.bytes;
  return format == ArrayFormat::npy ? format_npy(array) : format_csv(array);
}

void write_array(const std::filesystem::path& path, const Array& array) {
  write_file(path, format_array(array, array_format(path)));
}

std::optional<Array> parse_number_array(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number) return {};
  Array array = Array::of(std::vector{*number}, {});
  array.from_text = true;
  return array;
}

}  // namespace weft
