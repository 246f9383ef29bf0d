// The raw table of the embedded library, which embed.cmake defines at build time.
#pragma once

#include <span>
#include <string_view>

namespace weft {

struct BundledFile {
  std::string_view path;
  std::string_view bytes;
};

std::span<const BundledFile> bundled_files();

}  // namespace weft
