// A program as the page sends it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "commands/run/experiment.hpp"
#include "viewer/playground/library.hpp"

namespace weft::playground {

inline constexpr Cycle max_playground_cycles = 1'000'000;

struct Submission {
  Source file;  ///< The experiment, under its path in the library.
  std::map<std::string, std::string> parameters;  ///< Those that were typed beside it.
  /// It reads no file of the host's but the library's own data, and writes none.
  commands::Experiment experiment;
  SourceSearch search;  ///< Its strings are the sources, by their paths from folder().
  std::vector<commands::Output> outputs;  ///< What `weft run` would write.

  std::filesystem::path folder() const { return std::filesystem::path(file->name).parent_path(); }
};

/// Reads fields that each end in a zero byte: the experiment's path and text, NAME=VALUE pairs with
/// blanks between them, and then the name and text of each source. The library has those that are
/// left out. An empty name stands for a deleted source, and has that source's name as its text.
/// Throws Error.
Submission read_submission(std::string_view fields, const Library& library);

}  // namespace weft::playground
