#include "cli/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/safe_file.hpp"
#include "base/strings.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

bool is_ordinary_file(const fs::path& path) {
  std::error_code problem;
  return fs::is_regular_file(path, problem);
}

/// Nothing is lost in a device or a pipe, nor in an input that is no file.
bool is_at_stake(const NamedFile& file) {
  std::error_code problem;
  return is_ordinary_file(file.path) || (file.output && !fs::exists(file.path, problem));
}

fs::path real_path(const fs::path& path) {
  std::error_code problem;
  return fs::weakly_canonical(fs::absolute(path, problem), problem);
}

bool clash(const NamedFile& a, const NamedFile& b) {
  return a.output == b.output ? a.output : !(a.data && b.data);
}

void check_is_no_source(const fs::path& output) {
  const std::string extension = lower_case(output.extension().string());
  const bool is_source = extension == ".w" || extension == ".paint" || extension == ".toml";
  if (!is_source || !is_ordinary_file(output)) return;
  fail(file_clash, {},
       fmt::format("`{}` is named for an output, but Weft replaces no source", output.string()));
}

void check_is_no_other_picture(std::string_view option, const fs::path& output) {
  constexpr std::array others{".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps"};
  if (std::ranges::count(others, lower_case(output.extension().string())) > 0)
    fail_value(option, output.string(), "an `.svg` file, the only kind of picture that Weft draws");
}

}  // namespace

std::vector<NamedFile> named_files(const Options& options, const Arguments& arguments) {
  std::vector<NamedFile> files;
  for (const Option& option : options) {
    const std::optional<std::string> file = arguments.text(option.name);
    if (!file || !(option.input || option.output)) continue;
    if (option.value == "FILE.svg") check_is_no_other_picture(option.name, *file);
    files.push_back({*file, std::string(option.name), option.output, option.data});
  }
  if (const auto report = arguments.text("--json"); report && report != standard_output) {
    files.push_back({.path = *report, .named_for = "--json", .output = true});
  }
  return files;
}

void check_output(std::string_view option, const std::string& file) {
  // A value that looks like an option means that the file's name was forgotten.
  if (file.starts_with('-')) fail_value(option, file, "a file's name");
  check_is_no_source(file);
  check_writable(file);
}

void check_apart(const std::vector<NamedFile>& files) {
  std::map<fs::path, std::vector<const NamedFile*>> uses;
  for (const NamedFile& file : files) {
    if (!is_at_stake(file)) continue;
    if (file.output) check_is_no_source(file.path);
    std::vector<const NamedFile*>& earlier = uses[real_path(file.path)];
    for (const NamedFile* other : earlier) {
      if (!clash(*other, file)) continue;
      fail(file_clash, {},
           fmt::format("`{}` is named for both {} and {}", file.path.string(), other->named_for,
                       file.named_for));
    }
    earlier.push_back(&file);
  }
}

void write_files(Answer& answer, Console& console) {
  StagedFiles staged;
  for (const auto& [path, bytes] : answer.files) {
    // A wrong result is worth looking at, but never worth the loss of an earlier one.
    if (answer.exit_code != ExitCode::finished && is_ordinary_file(path)) {
      answer.report.diagnostics.push_back(
          warning(Code{"output-kept"}, {},
                  fmt::format("`{}` is left as it was, since the run failed", path.string())));
      continue;
    }
    console.log(fmt::format("writing {} bytes to {}", bytes.size(), path.string()));
    staged.stage(path, bytes);
  }
  for (const auto& [path, bytes] : answer.views) staged.stage(path, bytes);
  staged.commit();
}

}  // namespace weft::cli
