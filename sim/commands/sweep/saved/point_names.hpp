// The `point` cell of a saved row, which tells it from one that this sweep would not make:
//
//   p[--maxit=20 --u0=u.npy @u.npy=8c3f01d2e4a5b697 solve]
//
// It has a word for each thing that the command was told, and one, behind `@`, for each file that
// it read. That of a timed point goes on with `-` and a fingerprint of the processor. Users keep
// these, so every release must read them, and nothing bundled with Weft goes into them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "commands/sweep/plan/plan.hpp"
#include "commands/sweep/sweep.hpp"

namespace weft::commands {

class PointNames {
 public:
  PointNames(const SweepPlan& plan, bool timed);

  std::string name(std::size_t point, const Fingerprints& files) const;
  /// Whether the end of the name is there.
  bool is_whole(std::string_view name) const;

  struct Match {
    std::optional<std::size_t> point;
    std::string difference;  ///< Why there is none.
    bool timed_elsewhere = false;
  };
  /// `files` are those that each point reads now.
  Match find(std::string_view name, const std::vector<Fingerprints>& files);

 private:
  using Words = std::set<std::string>;

  Match find_as_of_0_1(const std::string& name);
  std::string nearest_difference(const Words& saved) const;

  const SweepPlan& plan_;
  std::string processor_;  ///< Empty unless the sweep is timed.
  std::vector<Words> settings_;
  std::map<Words, std::size_t> by_settings_;
  std::map<std::string, std::size_t> by_name_of_0_1_;  ///< Made when first needed.
};

// The names under which release 0.1 saved points, so that its files still resume. It guessed from
// the text of sources which files they use. The guess is part of the name, so none of this may
// change, and nothing else should use it.

/// One for each point, less the part that stands for the processor.
std::vector<std::string> names_of_0_1(const SweepPlan& plan, bool timed);

}  // namespace weft::commands
