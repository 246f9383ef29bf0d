// A file of `label NAME=VALUE ...` lines, each a row of a sweep.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "study/sweep_plan.hpp"

namespace weft::study {

/// Something that a command can be told.
struct SweepOption {
  enum class Takes : std::uint8_t {
    value,
    pair,   ///< KEY=VALUE
    truth,  ///< A flag, whose setting is `true` or `false`.
  };
  std::string name;  ///< Without a dash, and taking pairs, it is the layout's parameters.
  Takes takes = Takes::value;

  /// Throws Error, at `span`, for text of the wrong form.
  Setting setting(std::string_view text, const Span& span = {}) const;
};

inline constexpr std::size_t max_rows_file_bytes = std::size_t{64} << 20;

/// A word is `--option VALUE`, `--option=VALUE`, `--flag` or `NAME=VALUE`. A NAME with a dot is a
/// number of the machine; any other is a parameter if there are such, and otherwise an option.
/// Throws Error.
std::vector<LabelledRow> read_rows(const std::filesystem::path& file,
                                   const std::vector<SweepOption>& options);

}  // namespace weft::study
