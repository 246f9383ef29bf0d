#include "commands/shared/data.hpp"

#include "arrays/array_files.hpp"
#include "sources/sources.hpp"

namespace weft::commands {

Data parse_data(std::string_view text) {
  if (std::optional<Array> number = parse_number_array(text)) return std::move(*number);
  return std::filesystem::path(text);
}

Array DataReader::load(const Data& data, std::optional<ElementType> raw_type) {
  if (const auto* typed = std::get_if<Array>(&data)) return *typed;
  const auto& path = std::get<std::filesystem::path>(data);
  if (path.native().starts_with(bundled_prefix)) {
    if (const auto bytes = bundled_bytes(path.native().substr(bundled_prefix.size()))) {
      return parse_array(path, *bytes, raw_type, &notes);
    }
  }
  files.enter_data(path);
  Array array = read_array(path, raw_type, &notes);
  files.note_reading(path,
                     fmt::format("{} {}", static_cast<int>(array.type), shape_text(array.shape)));
  files.note_reading(path, {reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size()});
  return array;
}

Array DataReader::load_as(ElementType type, const Data& data, std::string_view role) {
  return convert(load(data), type, name_of(data, role), notes);
}

std::string name_of(const Data& data, std::string_view role) {
  const auto* path = std::get_if<std::filesystem::path>(&data);
  return path != nullptr ? path->string() : std::string(role);
}

bool is_raw(const Data& data) {
  const auto* path = std::get_if<std::filesystem::path>(&data);
  return path != nullptr && array_format(*path) == ArrayFormat::raw;
}

ElementType word_type_of(const Array& values) {
  if (is_float(values.type)) return ElementType::f32;
  if (values.type == ElementType::i32) return ElementType::i32;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values.at(index) < 0) return ElementType::i32;
  }
  return ElementType::u32;
}

std::vector<std::uint32_t> stream_words(const Array& values, std::vector<Diagnostic>& notes) {
  Array words = convert(values, word_type_of(values), "the stream", notes);
  words.type = ElementType::u32;  // Just bits.
  return words.values<std::uint32_t>();
}

}  // namespace weft::commands
