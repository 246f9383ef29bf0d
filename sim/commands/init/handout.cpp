#include "commands/init/handout.hpp"

#include <fmt/core.h>

#include "commands/grade/source_names.hpp"
#include "commands/run/experiment.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view course_home = "examples/lessons/";
/// Where a handout keeps the library's sources that its pages link to. No program looks there, so
/// the copies hide nothing.
constexpr std::string_view reading_folder = "library";

/// Brings along the data that an experiment borrows from another folder, and has it look beside
/// itself, in `folder`, instead.
void adopt_borrowed(const fs::path& experiment, const fs::path& folder, std::string& text,
                    Handout& files) {
  for (const auto& [file, target] :
       data_files(read_experiment(bundled_source(experiment.native())))) {
    const fs::path borrowed = file.native().substr(bundled_prefix.size());
    const std::string spelling = borrowed.lexically_relative(experiment.parent_path());
    if (!spelling.starts_with("..")) continue;
    files.emplace(folder / borrowed.filename(), bundled_bytes(borrowed.native()).value_or(""));
    text.replace(text.find(spelling), spelling.size(), borrowed.filename());
  }
}

/// A page folds each answer away in a `<details>`, after a blank line.
void drop_answers(std::string& page) {
  constexpr std::string_view opening = "\n<details>";
  constexpr std::string_view closing = "</details>\n";
  for (auto at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    page.erase(at, page.find(closing, at) + closing.size() - at);
  }
}

/// The link `[words](target)` of a page in `folder` of the course, as it should be in the handout.
/// One to a source of the library leads to a copy; one to the manual says where that page is.
std::string moved_link(std::string_view words, std::string_view target, const fs::path& folder,
                       Handout& files) {
  const fs::path file = target.substr(0, target.find('#'));
  const fs::path path = (course_home / folder / file).lexically_normal();
  if (path.native().starts_with(course_home)) return fmt::format("[{}]({})", words, target);
  const auto bytes = bundled_bytes(path.native());
  if (!bytes || !is_program_source(path))
    return fmt::format("{} (Weft's `{}`)", words, path.string());
  const fs::path copy = reading_folder / path.filename();
  files.emplace(copy, *bytes);
  return fmt::format("[{}]({})", words, copy.lexically_relative(folder).string());
}

void move_links(std::string& page, const fs::path& folder, Handout& files) {
  for (auto middle = page.find("]("); middle != std::string::npos;) {
    const std::size_t start = page.rfind('[', middle);
    const std::size_t end = page.find(')', middle);
    const std::string link = moved_link(page.substr(start + 1, middle - start - 1),
                                        page.substr(middle + 2, end - middle - 2), folder, files);
    page.replace(start, end + 1 - start, link);
    middle = page.find("](", start + link.size());
  }
}

}  // namespace

Handout programs_in(const fs::path& home) {
  Handout files;
  for (const fs::path path : bundled_paths((home / "").string())) {
    if (path.extension() == ".md") continue;
    const fs::path name = path.lexically_relative(home);
    std::string bytes(bundled_bytes(path.native()).value_or(""));
    if (path.extension() == ".toml") adopt_borrowed(path, name.parent_path(), bytes, files);
    files[name] = std::move(bytes);
  }
  return files;
}

Handout course(bool with_answers) {
  Handout files = programs_in(course_home);
  if (!with_answers) std::erase_if(files, [](const auto& file) { return is_solution(file.first); });
  for (const fs::path path : bundled_paths(course_home)) {
    if (path.extension() != ".md") continue;
    const fs::path name = path.lexically_relative(course_home);
    std::string page(bundled_bytes(path.native()).value_or(""));
    if (!with_answers) drop_answers(page);
    move_links(page, name.parent_path(), files);
    files[name] = std::move(page);
  }
  return files;
}

}  // namespace weft::commands
