#include "viewer/playground/library.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/run/experiment.hpp"
#include "sources/sources.hpp"

namespace weft::playground {
namespace {

namespace fs = std::filesystem;
using commands::Experiment;

/// What a program will need once it is mended is not known, but is likely to lie this near.
constexpr int depth_for_a_broken_program = 2;

void add_text(Library& library, const fs::path& file, const fs::path& name) {
  std::error_code problem;
  if (library.texts.contains(name) || !fs::is_regular_file(file, problem)) return;
  try {
    library.texts.emplace(name, read_source(file)->text);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The program may not need this one. If it does, its run will say that it is missing.
  }
}

/// Copies the sources of a folder, and of those below it down to `depth`, as if it lay in `place`.
void add_folder(Library& library, const fs::path& folder, const fs::path& place, int depth = 0) {
  std::error_code problem;
  for (fs::directory_iterator entry("." / folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    const fs::path name = (place / entry->path().filename()).lexically_normal();
    std::error_code unreadable;
    if (depth > 0 && entry->is_directory(unreadable))
      add_folder(library, entry->path(), name, depth - 1);
    if (is_program_source(name)) add_text(library, entry->path(), name);
  }
}

/// Those in each folder where the compiler finds one, so that an edit can turn to its neighbors
/// too. On the page each lies where the source that names it says, even if it came from an included
/// folder.
void add_sources(Library& library, const fs::path& home, const Experiment& experiment) {
  std::map<std::string, fs::path> places;  // By the name of a source.
  std::set<fs::path> wanted_by_bundled;
  SourceSearch search = experiment.settings.search();
  search.on_open = [&](const OpenedSource& opened) {
    if (opened.wanted_at && is_bundled(opened.wanted_at.file))
      wanted_by_bundled.insert(home / opened.asked_as);
    if (is_bundled_file(opened.source->name)) return;
    const fs::path& beside =
        places.try_emplace(opened.wanted_at ? opened.wanted_at.file->name : "", home).first->second;
    const fs::path place = opened.wanted_at ? (beside / opened.asked_as).parent_path() : home;
    places.emplace(opened.source->name, place);
    add_folder(library, fs::path(opened.source->name).parent_path(), place);
  };
  int depth = 0;
  try {
    compile_experiment(experiment, search);
  } catch (const Error&) {
    depth = depth_for_a_broken_program;
  }
  add_folder(library, home, home, depth);
  for (const fs::path& included : experiment.settings.compile.folders)
    add_folder(library, included, home, depth);
  library.has_namesake = std::ranges::any_of(
      wanted_by_bundled, [&](const fs::path& name) { return library.texts.contains(name); });
}

void add_experiment(Library& library, const fs::path& name, std::string text) {
  library.first = name;
  library.project = fs::absolute(name).lexically_normal();
  library.texts[name] = std::move(text);
  add_text(library, name.parent_path() / "README.md", name.parent_path() / "README.md");
}

}  // namespace

bool is_bundled_file(const std::string& name) {
  return name.starts_with(bundled_prefix) && bundled_bytes(name.substr(bundled_prefix.size()));
}

Library bundled_library() {
  Library library;
  for (const std::string& path : bundled_paths("")) {
    const bool is_example = path.starts_with("examples/") && path.ends_with(".toml");
    if (is_example || is_program_source(path) || path.ends_with(".md")) {
      const Source source = bundled_source(path);
      library.texts[source->name] = source->text;
    }
  }
  return library;
}

Library library_with(const std::string& program, const commands::Context& context) {
  Library library = bundled_library();
  const Experiment experiment = open_experiment(program, context);
  if (experiment.layout_span && is_bundled_file(experiment.layout_span.file->name)) {
    library.first = experiment.layout_span.file->name;
    return library;
  }
  const fs::path name = read_source(program)->name;
  if (experiment.layout_span) {
    add_experiment(library, name, experiment.layout_span.file->text);
  } else {
    add_experiment(library, fs::path(name).replace_extension(".toml"),
                   fmt::format("format = {}\nlayout = {}\n", commands::experiment_format,
                               output::compact_text(name.filename().string())));
  }
  for (const auto& [path, target] : data_files(experiment)) library.own_data.insert(path);
  library.own_data.insert(experiment.settings.compile.machine);
  add_sources(library, name.parent_path(), experiment);
  return library;
}

Library library_as_it_is_now(const std::string& program) {
  try {
    return library_with(program, {});
  } catch (const Error&) {
    const Source experiment = read_source(program);
    const fs::path home = fs::path(experiment->name).parent_path();
    Library library = bundled_library();
    add_experiment(library, experiment->name, experiment->text);
    add_folder(library, home, home, depth_for_a_broken_program);
    return library;
  }
}

}  // namespace weft::playground
