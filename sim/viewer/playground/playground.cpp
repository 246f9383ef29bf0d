#include "viewer/playground/playground.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <sstream>

#include "commands/run/experiment.hpp"
#include "commands/watching/watching.hpp"
#include "sources/sources.hpp"
#include "viewer/replay/replay.hpp"

namespace weft::playground {

// embed.cmake defines these. The last two are empty if CodeMirror was not installed.
extern const std::string_view editor_style;
extern const std::string_view editor_markup;
extern const std::string_view editor_script;
extern const std::string_view codemirror_style;
extern const std::string_view codemirror_script;

using namespace commands;

namespace {

namespace fs = std::filesystem;

bool is_program_text(const fs::path& path) {
  return path.extension() == ".w" || path.extension() == ".paint";
}

bool is_bundled(const std::string& name) {
  return name.starts_with(bundled_prefix) && bundled_bytes(name.substr(bundled_prefix.size()));
}

std::vector<std::string> fields_of(std::string_view submission) {
  std::vector<std::string> fields;
  std::istringstream stream{std::string(submission)};
  for (std::string field; std::getline(stream, field, '\0');) fields.push_back(field);
  if (fields.size() < 3 || fields.size() % 2 == 0) {
    fail(Code{"bad-submission"}, {}, "this is not a program as the playground's page sends it");
  }
  return fields;
}

void read_parameters(const std::string& pairs, CompileOptions& options) {
  std::istringstream stream(pairs);
  for (std::string pair; stream >> pair;) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      fail(Code{"bad-submission"}, {}, "a parameter is NAME=VALUE, not `{}`", pair);
    }
    options.parameters[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
}

}  // namespace

Playground::Playground(const std::optional<std::string>& program, const Context& context) {
  for (const std::string& path : bundled_paths("")) {
    if (is_program_text(path) || (path.starts_with("examples/") && path.ends_with(".toml"))) {
      const Source source = bundled_source(path);
      library_[source->name] = source->text;
    }
  }
  if (!program) return;
  const Experiment experiment = open_experiment(*program, context);
  if (experiment.layout_span && is_bundled(experiment.layout_span.file->name)) {
    first_ = experiment.layout_span.file->name;
  } else {
    adopt(*program, experiment);
  }
}

/// Copies the user's program into the library, with the sources that it may use.
void Playground::adopt(const fs::path& file, const Experiment& experiment) {
  const fs::path name = read_source(file)->name;
  if (experiment.layout_span) {
    first_ = name;
    library_[first_] = experiment.layout_span.file->text;
  } else {
    first_ = fs::path(name).replace_extension(".toml");
    library_[first_] = fmt::format("format = {}\nlayout = {}\n", experiment_format,
                                   compact_text(name.filename().string()));
  }
  for (const auto& [path, target] : data_files(experiment)) own_data_.insert(path);
  own_data_.insert(experiment.settings.compile.machine);

  adopt_sources(name.parent_path(), experiment);
}

/// Those in each folder where the compiler finds one, so that an edit can turn to its neighbors
/// too. On the page each lies where the source that names it says, even if it came from an included
/// folder.
void Playground::adopt_sources(const fs::path& home, const Experiment& experiment) {
  std::map<std::string, fs::path> places;  // By the name of a source.
  SourceSearch search = experiment.settings.search();
  search.on_open = [&](const OpenedSource& opened) {
    if (is_bundled(opened.source->name)) return;
    const fs::path& beside =
        places.try_emplace(opened.wanted_at ? opened.wanted_at.file->name : "", home).first->second;
    const fs::path place = opened.wanted_at ? (beside / opened.asked_as).parent_path() : home;
    places.emplace(opened.source->name, place);
    add_folder(fs::path(opened.source->name).parent_path(), place);
  };
  int depth = 0;
  try {
    compile_experiment(experiment, search);
  } catch (const Error&) {
    depth = 2;  // What it will need once it is mended is not known, but is likely to lie near.
  }
  add_folder(home, home, depth);
  for (const fs::path& included : experiment.settings.compile.folders)
    add_folder(included, home, depth);
}

/// Copies the sources of a folder, and of those below it down to `depth`, as if it lay in `place`.
void Playground::add_folder(const fs::path& folder, const fs::path& place, int depth) {
  std::error_code problem;
  for (fs::directory_iterator entry("." / folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    const fs::path path = (place / entry->path().filename()).lexically_normal();
    std::error_code unreadable;
    if (depth > 0 && entry->is_directory(unreadable)) add_folder(entry->path(), path, depth - 1);
    if (!is_program_text(path) || library_.contains(path) || !entry->is_regular_file(unreadable))
      continue;
    try {
      library_.emplace(path, read_source(entry->path())->text);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // The program may not need this one. If it does, its run will say that it is missing.
    }
  }
}

Playground::Route Playground::route(std::string_view name) {
  if (name == "run") return &Playground::run;
  return name == "files" ? &Playground::files_json : nullptr;
}

std::string Playground::page(const BackEnd& back_end) const {
  if (codemirror_script.empty()) {
    fail(Code{"cannot-serve"}, {},
         "this Weft was built without its editor; install libjs-codemirror and build it again");
  }
  const auto file_json = [](const auto& file) {
    return Json{{"name", file.first}, {"text", file.second}};
  };
  const Json library{{"first", first_}, {"files", list_of(library_, file_json)}};
  return replay::replay_page(
      "Weft playground", compact_text(library),
      {fmt::format("{}{}", codemirror_style, editor_style), editor_markup, codemirror_script,
       fmt::format("{}{}", back_end.script, editor_script),
       fmt::format("playgroundOn({})", back_end.name)});
}

Experiment Playground::read_submission(std::string_view submission) const {
  const std::vector<std::string> fields = fields_of(submission);
  Experiment experiment = read_experiment(make_source(fields[0], fields[1]));
  CompileOptions& options = experiment.settings.compile;
  read_parameters(fields[2], options);
  for (std::size_t i = 3; i < fields.size(); i += 2) options.texts[fields[i]] = fields[i + 1];
  if (!is_bundled(fields[0])) lend(fs::path(fields[0]).parent_path(), options.texts);
  confine(experiment);
  return experiment;
}

/// Adds the library's texts that are not there yet, by their paths from `folder`.
void Playground::lend(const fs::path& folder, std::map<std::string, std::string>& texts) const {
  for (const auto& [path, text] : library_) {
    const bool same_origin =
        path.starts_with(bundled_prefix) == folder.native().starts_with(bundled_prefix);
    const fs::path name = fs::path(path).lexically_relative(folder);
    if (same_origin && !name.empty()) texts.emplace(name, text);
  }
}

void Playground::confine(Experiment& experiment) const {
  const auto check = [&](const fs::path& file, const Span& named_at) {
    if (is_bundled(file) || own_data_.contains(file)) return;
    fail(Code{"outside-playground"}, named_at, "`{}` is not one of the playground's files",
         file.string());
  };
  Settings& settings = experiment.settings;
  for (const auto& [path, target] : data_files(experiment)) check(path, target.span);
  const std::string& machine = settings.compile.machine;
  if (!bundled_bytes(fmt::format("machines/{}.toml", machine))) check(machine, {});

  experiment.outputs.clear();
  settings.compile.read_disk = false;
  settings.run.threads = 1;
  settings.run.max_cycles =
      std::min(settings.run.max_cycles.value_or(max_playground_cycles), max_playground_cycles);
}

std::string Playground::run(std::string_view submission) const {
  std::vector<Diagnostic> refusal;
  try {
    Experiment experiment = read_submission(submission);
    experiment.settings.watch = {.recording = true};
    const ExperimentResult result = run_experiment(experiment);
    return replay_data(experiment_report(result), result.run);
  } catch (const Error& problem) {
    refusal = problem.diagnostics();
  } catch (const std::bad_alloc&) {
    refusal = {error(Code{"host-memory"}, {}, "the run has used up its memory")};
  }
  return replay_data(invalid_report(std::move(refusal)), {});
}

std::string Playground::files_json(std::string_view submission) const {
  std::vector<std::string> sources;
  Json data = Json::array();
  try {
    const Experiment experiment = read_submission(submission);
    const fs::path home = fs::path(experiment.layout_span.file->name).parent_path();
    for (const auto& [path, target] : data_files(experiment)) {
      if (is_bundled(path)) data.push_back(path.lexically_relative(home).string());
    }
    SourceSearch search = experiment.settings.search();
    for (const char* folder : {home.c_str(), "weft:kernels", "weft:layouts"})
      lend(folder, search.strings);
    search.on_open = [&](const OpenedSource& opened) {
      const std::string& name = opened.source->name;
      if (search.strings.contains(name) && std::ranges::count(sources, name) == 0)
        sources.push_back(name);
    };
    compile_experiment(experiment, search);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its run will say the same.
  }
  return compact_text({{"sources", sources}, {"data", data}});
}

}  // namespace weft::playground
