// A job's result as its readers get it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/diagnostic.hpp"
#include "output/json.hpp"
#include "output/text.hpp"
#include "weft/weft.hpp"

namespace weft::commands {

using namespace output;

inline constexpr int json_format = 1;

/// One thing that a job has found. In a sweep it is a column, which may be fitted and plotted.
struct Figure {
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string_view>;
  enum class Kind : std::uint8_t {
    headline,
    detail,     ///< A table on the screen has no room for it.
    wall_time,  ///< It differs from one run to the next.
  };

  std::string name;
  std::string title;  ///< In words, with its unit, for an axis.
  Value value;
  Kind kind = Kind::headline;
};

/// The figures of a run's phases are `phase.NAME.last` and `phase.NAME.total`.
inline constexpr std::string_view phase_prefix = "phase.";
/// That of this name, without its value.
Figure phase_figure(std::string_view name);

struct Report {
  std::string text;
  Json json;  ///< An object, as yet without the diagnostics.
  std::vector<Diagnostic> diagnostics;

  // Of a command that can be swept.
  Status status = Status::finished;
  std::string made_on;  ///< The machine with its tunings, or this computer's processor.
  std::vector<Figure> figures;

  std::string json_text() const;
};

/// A file that a job has made. Its caller decides whether to write it.
struct OutputFile {
  std::filesystem::path path;
  std::string bytes;
};

/// An object with the format, Weft's version and the status: how every JSON report starts.
Json json_heading(std::string_view status);

/// For input that could not be run.
Report invalid_report(std::vector<Diagnostic> diagnostics);

Diagnostic out_of_memory();

}  // namespace weft::commands
