// The files that `weft init` writes: bundled ones, changed so that they work where they land.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace weft::commands {

using Handout = std::map<std::filesystem::path, std::string>;  ///< By name within the new folder.

/// All that lies under this folder of the embedded library, but for its pages.
Handout programs_in(const std::filesystem::path& home);

/// The lessons, with their pages.
Handout course(bool with_answers);

}  // namespace weft::commands
