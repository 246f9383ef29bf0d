// From a CSL layout, and the kernels that it names, to an Image.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"
#include "sources/sources.hpp"

namespace weft::csl {

struct Options {
  /// For the `param` and `color` declarations of the layout's file.
  std::map<std::string, std::string> params;
  std::map<std::string, std::string> colors;
  std::vector<std::filesystem::path> import_paths;  ///< Where `<name>` is looked for first.
  /// The program may ask for these two. The Image covers only its own rectangle.
  std::optional<Coord> fabric_size;
  Coord fabric_offset;
  bool lenient = false;  ///< See Kernel::lenient.
};

/// Throws Error.
Image compile(const Source& layout, const Options& options, const SourceSearch& search,
              const MachineSpec& machine);

}  // namespace weft::csl
