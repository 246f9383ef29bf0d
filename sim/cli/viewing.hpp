// --html, --at and --focus, for each command that runs one program.
#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "study/job.hpp"

namespace weft::cli {

Options viewing_options();

class Viewing {
 public:
  /// Has the run that `settings` describe, with its observers, looked at as the options ask. Throws
  /// Error.
  Viewing(const Arguments& arguments, study::Settings& settings);
  Viewing(const Viewing&) = delete;
  Viewing& operator=(const Viewing&) = delete;

  /// The command's answer, with the page and the state.
  Answer added_to(Answer answer);

 private:
  void review(const Simulation& simulation, const Result& result, const RunOptions& options);

  std::string title_;
  std::optional<std::string> page_file_;
  std::optional<Cycle> at_;
  std::optional<Coord> centre_;
  bool observed_;  ///< The report has a profile or a trace, which the state must not displace.
  bool wants_output_;
  bool reached_ = false;  ///< It was --at that stopped the run.
  bool interrupted_ = false;
  std::optional<std::string> recording_;
  std::optional<report::Report> state_;
};

}  // namespace weft::cli
