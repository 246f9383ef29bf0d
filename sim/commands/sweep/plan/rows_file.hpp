// A file of `label NAME=VALUE ...` lines, each a row of a sweep.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "commands/option.hpp"
#include "commands/sweep/plan/plan.hpp"

namespace weft::commands {

/// What `text` says to an option. Throws Error, at `span`, for text of the wrong form.
Assignment assignment_to(const Option& option, std::string_view text, const Span& span = {});

inline constexpr std::size_t max_rows_file_bytes = std::size_t{64} << 20;

/// A word is `--option VALUE`, `--option=VALUE`, `--flag` or `NAME=VALUE`. A NAME with a dot is a
/// number of the machine; any other is a parameter if there are such, and otherwise an option.
/// Throws Error.
std::vector<LabelledRow> read_rows(const std::filesystem::path& file, const Options& options);

}  // namespace weft::commands
