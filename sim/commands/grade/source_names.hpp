// What the name of a file in an exercise's folder, or a student's, says about it.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "base/text/strings.hpp"

namespace weft::commands {

inline bool is_solution(const std::filesystem::path& name) {
  return lower_case(name.stem().string()) == "solution";
}

/// Of its ordinary files. None if the folder cannot be read; an empty path is the working folder.
inline std::set<std::string> file_names_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code problem;
  for (std::filesystem::directory_iterator entry("." / folder, problem), end;
       !problem && entry != end; entry.increment(problem)) {
    std::error_code unreadable;
    if (entry->is_regular_file(unreadable)) names.insert(entry->path().filename());
  }
  return names;
}

}  // namespace weft::commands
