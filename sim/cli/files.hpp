// The files that a command line names: checked before the command runs, and written after it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace weft::cli {

/// Where --json puts a report in place of the text.
inline constexpr std::string_view standard_output = "-";

/// An output would take the place of a file that matters. Not even the report is written then.
inline constexpr auto file_clash = Code{"file-clash"};

struct NamedFile {
  std::filesystem::path path;
  std::string named_for;  ///< Such as "--out".
  bool output = false;
  bool data = false;
};

/// Those of --json, and of the options that are marked as inputs or outputs. Throws Error
/// for a picture that is named as another kind than it will be.
std::vector<NamedFile> named_files(const Options& options, const Arguments& arguments);

/// Throws Error unless the file could be written now, and is no source.
void check_output(std::string_view option, const std::string& file);

/// Throws Error if an output is also another output, or an input. Only data may replace data, so
/// that one run can go on from the last.
void check_apart(const std::vector<NamedFile>& files);

/// All or none. Adds a warning for each old file that a failed command leaves as it was.
void write_files(Answer& answer, Console& console);

}  // namespace weft::cli
