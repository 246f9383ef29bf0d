// weft init
#include <fmt/core.h>

#include <map>

#include "commands/command.hpp"
#include "commands/run/experiment.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

using Files = std::map<fs::path, std::string>;  ///< Bytes, by the name within the new folder.

/// The place of the example's experiment in the embedded library.
fs::path find_experiment(const std::string& name) {
  if (fs::path(name).has_extension()) {
    fail_value("--example", name, "the name of a bundled example, not of a file");
  }
  return find_example(name)->name.substr(bundled_prefix.size());
}

/// Brings along the data that an experiment borrows from another folder, and has it look beside
/// itself instead.
void adopt_borrowed(const fs::path& experiment, std::string& text, Files& files) {
  for (const auto& [file, target] :
       data_files(read_experiment(bundled_source(experiment.native())))) {
    const fs::path borrowed = file.native().substr(bundled_prefix.size());
    const std::string spelling = borrowed.lexically_relative(experiment.parent_path());
    if (!spelling.starts_with("..")) continue;
    files.emplace(borrowed.filename(), bundled_bytes(borrowed.native()).value_or(""));
    text.replace(text.find(spelling), spelling.size(), borrowed.filename());
  }
}

/// Pages stay behind, since their links would lead nowhere.
Files files_of(const fs::path& home) {
  Files files;
  for (const fs::path path : bundled_paths(home.string() + "/")) {
    if (path.extension() == ".md") continue;
    std::string bytes(bundled_bytes(path.native()).value_or(""));
    if (path.extension() == ".toml") adopt_borrowed(path, bytes, files);
    files[path.lexically_relative(home)] = std::move(bytes);
  }
  return files;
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

Answer init(const Arguments& arguments, const Context& /*context*/) {
  const fs::path folder = arguments.text("DIR").value_or("");
  if (folder.empty()) fail_value("DIR", "", "a folder's name");
  const fs::path experiment = find_experiment(arguments.text("--example").value_or("starter"));

  Answer answer{.report = {.json = json_heading("finished")}};
  Json written = Json::array();
  for (auto& [name, bytes] : files_of(experiment.parent_path())) {
    const fs::path file = folder / name;
    check_absent(file);
    answer.files.push_back({file, std::move(bytes)});
    answer.report.text += fmt::format("  {}\n", file.string());
    written.emplace_back(file.string());
  }
  for (const OutputFile& file : answer.files) make_folder(file.path.parent_path());
  answer.report.json["files"] = std::move(written);
  answer.report.text +=
      fmt::format("\nIn that folder, try `weft run {}`.\n", experiment.filename().string());
  return answer;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Copy a bundled example into a folder, to start from",
          .example = "weft init basin --example wave",
          .options = {{"DIR", "", "The folder, which is made if need be"},
                      {"--example", "NAME", "An example, named as for `weft run` (starter)"}},
          .run = init};
}

}  // namespace weft::commands
