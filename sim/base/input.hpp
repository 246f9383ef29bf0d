// Files as people save them: from a path to bytes, and from bytes to clean text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace weft {

/// The bytes of a file or a pipe. Throws Error if it cannot be read, or holds more than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Throws Error if `size` bytes are more than `limit`.
void check_size(std::string_view name, std::uintmax_t size, std::size_t limit);

/// Text from UTF-8, UTF-16 or UTF-32, less its byte order mark, with '\n' for every kind of line
/// end. Stray bytes in UTF-8 are read as Windows-1252, which covers Latin-1. Throws Error at the
/// first place that is not text.
Source decode_text(std::string name, std::string_view bytes);

}  // namespace weft
