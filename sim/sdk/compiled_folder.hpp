// What `cslc` leaves in its output folder. Its `weft.json` is the *build*: the flags, and the text
// of every source that was read, so it still runs when those change or the folder is moved.
#pragma once

#include <string>

#include "commands/shared/job.hpp"
#include "sdk/connection.hpp"

namespace weft::sdk {

struct Build {
  std::string text;  ///< Of `weft.json`.
  Program program;
  Coord fabric_offset;
  int channels = 1;
};

/// Compiles from the disk. `flags` are as tools/python/cerebras/_weft/cslc.py gives them. Both of
/// these throw Error.
Build make_build(const Json& flags, const commands::Settings& settings);
Build open_build(std::string text, const commands::Settings& settings);

/// The files of the folder `bin`, by name. Each describes one kernel, in place of its machine code.
Json kernel_files(const Image& image);

}  // namespace weft::sdk
