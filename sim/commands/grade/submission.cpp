// What is taken from a student's folder.
#include <fmt/format.h>

#include <algorithm>

#include "base/input.hpp"
#include "commands/grade/grade.hpp"
#include "commands/grade/source_names.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

constexpr auto not_handed_in = Code{"not-handed-in"};
constexpr auto not_allowed = Code{"not-allowed"};

/// A link could lead to the solution or to another student's work, and a pipe need never end.
std::string read_handed_in(const fs::path& folder, const std::string& name, std::size_t limit) {
  std::error_code problem;
  const fs::path file = folder / name;
  const fs::path within =
      fs::canonical(file, problem).lexically_relative(fs::canonical(folder, problem));
  if (!is_ordinary_file(file) || within.empty() || *within.begin() == ".." ||
      (is_solution(within) && !is_solution(name))) {
    fail(not_allowed, {}, "`{}` is not an ordinary file of this folder", name);
  }
  return read_file(file, limit);
}

[[noreturn]] void fail_without_files(const Exercise& exercise, const fs::path& folder) {
  std::error_code problem;
  const fs::directory_iterator listing(folder, problem);
  if (problem) fail(not_handed_in, {}, "cannot open the folder: {}", problem.message());

  const std::set<std::string> found = file_names_in(folder);
  const std::string& wanted = exercise.to_change.front();
  const auto misnamed = std::ranges::find_if(
      found, [&](const std::string& name) { return lower_case(name).starts_with(wanted); });
  fail(not_handed_in, {}, "the folder has no `{}`{}", fmt::join(exercise.to_change, "` or `"),
       misnamed == found.end() ? "" : fmt::format(", but has `{}`", *misnamed));
}

/// Whether a student may add a source of this name. It must be in a language that the exercise asks
/// for, and hide nothing.
bool may_add(const Exercise& exercise, const fs::path& name) {
  const auto is_alike = [&](const fs::path& other) {
    return other.extension() == name.extension();
  };
  return std::ranges::any_of(exercise.to_change, is_alike) && !is_solution(name) &&
         !exercise.sources.contains(name) && !bundled_bytes(("kernels" / name).native()) &&
         !bundled_bytes(("layouts" / name).native());
}

/// The student's other sources, as far as they fit in the size of one.
void add_other_sources(const Exercise& exercise, const fs::path& folder, Texts& sources) {
  std::size_t room = max_source_bytes;
  for (const std::string& name : file_names_in(folder)) {
    if (!may_add(exercise, name)) continue;
    try {
      room -= sources.emplace(name, read_handed_in(folder, name, room)).first->second.size();
    } catch (const Error&) {
      continue;  // Most likely nothing imports it. What does will report that it is missing.
    }
  }
}

}  // namespace

SourceSearch search_of_submission(const Exercise& exercise, const fs::path& folder) {
  // A bundled experiment must find the submission's files, and not those that lie beside it.
  SourceSearch search{.strings = exercise.sources,
                      .read_disk = false,
                      .strings_replace_bundled = is_bundled(exercise.experiment.layout_span.file)};
  bool has_any = false;
  for (const std::string& name : exercise.to_change) {
    std::error_code problem;
    if (folder.empty() || !fs::exists(fs::symlink_status(folder / name, problem))) continue;
    search.strings[name] = read_handed_in(folder, name, max_source_bytes);
    has_any = true;
  }
  if (!has_any) fail_without_files(exercise, folder);
  add_other_sources(exercise, folder, search.strings);

  search.on_open = [&exercise](const OpenedSource& opened) {
    const Source& source = opened.source;
    if (!is_bundled(source) || is_in_library(source) || exercise.sources.contains(source->name))
      return;
    fail(not_allowed, opened.wanted_at, "`{}` is an example's file, and no part of this exercise",
         source->name);
  };
  return search;
}

}  // namespace weft::commands
