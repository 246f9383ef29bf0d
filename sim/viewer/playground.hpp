// What `weft serve` offers to edit, and how it runs what comes back: with no file of the host's but
// those that the user named when starting it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "study/experiment.hpp"

namespace weft::viewer {

inline constexpr Cycle max_playground_cycles = 1'000'000;

class Playground {
 public:
  /// Opens on `program`, a PROGRAM as `weft run` takes it. Throws Error.
  explicit Playground(const std::optional<std::string>& program);

  /// The sources by path, and the experiment to open first.
  std::string library_json() const;

  /// Returns the run's data for the page, also if the program is refused. A submission is fields
  /// that each end in a zero byte: the experiment's path and text, NAME=VALUE pairs with blanks
  /// between them, and then the name and text of each source.
  std::string run(std::string_view submission) const;

 private:
  void adopt(const std::filesystem::path& file, const study::Experiment& experiment);
  study::Experiment read_submission(std::string_view submission) const;
  void confine(study::Experiment& experiment) const;

  std::map<std::string, std::string> library_;
  std::string first_;
  std::set<std::filesystem::path> own_data_;  ///< What the user's own experiment reads.
};

}  // namespace weft::viewer
