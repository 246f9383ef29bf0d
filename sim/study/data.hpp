// Values as a user gives them: typed in place, or in a file, which may be a bundled one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "arrays/elements.hpp"

namespace weft::study {

using Data = std::variant<Array, std::filesystem::path>;

/// FILE|NUMBER, as on a command line.
Data parse_data(std::string_view text);

/// Throws Error. A file that is neither .npy nor CSV is read as `raw_type`, if one is given.
Array load(const Data& data, std::optional<ElementType> raw_type, std::vector<Diagnostic>& notes);

/// Whether it is a file whose extension says nothing of its elements.
bool is_raw(const Data& data);

/// The type in which these values travel as a stream: f32 for floats, and otherwise i32 or u32.
ElementType word_type_of(const Array& values);

std::vector<std::uint32_t> load_stream(const Data& data, std::vector<Diagnostic>& notes);

}  // namespace weft::study
