// weft init
#include <fmt/core.h>

#include "commands/command.hpp"
#include "commands/init/handout.hpp"
#include "commands/run/experiment.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

/// The place of the example's experiment in the embedded library.
fs::path find_experiment(const std::string& name) {
  if (fs::path(name).has_extension()) {
    fail_value("--example", name, "the name of a bundled example, not of a file");
  }
  return find_example(name)->name.substr(bundled_prefix.size());
}

void check_absent(const fs::path& file) {
  std::error_code problem;
  if (!fs::exists(fs::symlink_status(file, problem))) return;
  fail(Code{"cannot-write"}, {}, "`{}` exists already, and `weft init` replaces nothing",
       file.string());
}

void make_folder(const fs::path& folder) {
  std::error_code problem;
  fs::create_directories(folder, problem);
  if (!problem) return;
  fail(Code{"cannot-write"}, {}, "cannot make the folder `{}`: {}", folder.string(),
       problem.message());
}

struct Copy {
  Handout files;
  std::string first_step;
};

Copy chosen_copy(const Arguments& arguments) {
  const bool with_answers = arguments.is_on("--answers");
  if (arguments.is_on("--course")) {
    if (arguments.has("--example"))
      fail(Code{"bad-option"}, {}, "give --course or --example, but not both");
    return {course(with_answers), "start with README.md"};
  }
  if (with_answers) fail(Code{"bad-option"}, {}, "--answers needs --course");
  const fs::path experiment = find_experiment(arguments.text("--example").value_or("starter"));
  return {programs_in(experiment.parent_path()),
          fmt::format("try `weft run {}`", experiment.filename().string())};
}

Answer init(const Arguments& arguments, const Context& /*context*/) {
  const fs::path folder = arguments.text("DIR").value_or("");
  if (folder.empty()) fail_value("DIR", "", "a folder's name");
  Copy copy = chosen_copy(arguments);

  Answer answer{.report = {.json = json_heading("finished")}};
  Json written = Json::array();
  for (auto& [name, bytes] : copy.files) {
    const fs::path file = folder / name;
    check_absent(file);
    answer.files.push_back({file, std::move(bytes)});
    answer.report.text += fmt::format("  {}\n", file.string());
    written.emplace_back(file.string());
  }
  for (const OutputFile& file : answer.files) make_folder(file.path.parent_path());
  answer.report.json["files"] = std::move(written);
  answer.report.text += fmt::format("\nIn that folder, {}.\n", copy.first_step);
  return answer;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Copy a bundled example, or the whole course, into a folder",
      .example = "weft init basin --example wave",
      .options = {{"DIR", "", "The folder, which is made if need be"},
                  {"--example", "NAME", "An example, named as for `weft run` (starter)"},
                  flag("--course", "All the lessons, with their text but without their answers"),
                  flag("--answers", "With --course: the answers too")},
      .run = init};
}

}  // namespace weft::commands
