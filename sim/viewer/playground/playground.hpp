// What `weft serve` offers to edit, and how it runs what comes back: with no file of the host's but
// those that the user named when starting it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/ids.hpp"

namespace weft::commands {
struct Context;
struct Experiment;
}  // namespace weft::commands

namespace weft::playground {

inline constexpr Cycle max_playground_cycles = 1'000'000;

/// How the page reaches a Playground. See `BackEnd` in page/types.d.ts.
struct BackEnd {
  std::string_view script;
  std::string_view name;  ///< Of the constant that the script defines.
};

class Playground {
 public:
  /// Opens on `program`, a PROGRAM as `weft run` takes it. Throws Error.
  Playground(const std::optional<std::string>& program, const commands::Context& context);

  /// Throws Error if Weft was built without its editor.
  std::string page(const BackEnd& back_end) const;

  /// What the page may ask for, given a submission.
  using Route = std::string (Playground::*)(std::string_view submission) const;
  /// Null if there is none of this name.
  static Route route(std::string_view name);

  /// Returns the run's data for the page, also if the program is refused. A submission is fields
  /// that each end in a zero byte: the experiment's path and text, NAME=VALUE pairs with blanks
  /// between them, and then the name and text of each source.
  std::string run(std::string_view submission) const;

  /// Compiles a submission that need hold only the sources which were edited. Returns the names of
  /// those that were opened, up to any error, and of the data that the experiment reads.
  std::string files_json(std::string_view submission) const;

 private:
  void add_folder(const std::filesystem::path& folder, const std::filesystem::path& place,
                  int depth = 0);
  void adopt(const std::filesystem::path& file, const commands::Experiment& experiment);
  void adopt_sources(const std::filesystem::path& home, const commands::Experiment& experiment);
  commands::Experiment read_submission(std::string_view submission) const;
  void lend(const std::filesystem::path& folder, std::map<std::string, std::string>& texts) const;
  void confine(commands::Experiment& experiment) const;

  std::map<std::string, std::string> library_;  ///< Texts, by the paths that the page knows.
  std::string first_;
  std::set<std::filesystem::path> own_data_;  ///< What the user's own experiment reads.
};

}  // namespace weft::playground
