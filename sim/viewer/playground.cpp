#include "viewer/playground.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>
#include <sstream>

#include "report/experiment_report.hpp"
#include "sources/sources.hpp"
#include "study/experiment_file.hpp"
#include "viewer/page.hpp"
#include "viewer/watch.hpp"

namespace weft::viewer {
namespace {

namespace fs = std::filesystem;
using report::Json;

bool is_program_text(const fs::path& path) {
  return path.extension() == ".w" || path.extension() == ".paint";
}

bool is_bundled(const std::string& name) {
  return name.starts_with(bundled_prefix) && bundled_bytes(name.substr(bundled_prefix.size()));
}

/// Copies the sources of folders into a library, each as if it lay in a given `place`.
class SourceCollector {
 public:
  explicit SourceCollector(std::map<std::string, std::string>& library) : library_(library) {}

  void add_folder(const fs::path& folder, const fs::path& place) {
    std::error_code problem;
    if (!seen_.insert(fs::canonical("." / folder, problem)).second) return;
    for (fs::directory_iterator entry("." / folder, problem), end; !problem && entry != end;
         entry.increment(problem)) {
      std::error_code unreadable;
      if (!is_program_text(entry->path()) || !entry->is_regular_file(unreadable)) continue;
      try {
        const Source source = read_source(entry->path());
        library_.emplace((place / entry->path().filename()).lexically_normal(), source->text);
        add_folders_named_in(source->text, folder, place);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // The program may not need this one. If it does, its run will say that it is missing.
      }
    }
  }

  /// Those of the sources that a text names in quotes, such as "lib/halo.w" or "../grid.paint".
  void add_folders_named_in(const std::string& text, const fs::path& folder,
                            const fs::path& place) {
    std::istringstream pieces(text);
    for (std::string piece; std::getline(pieces, piece, '"');) {
      const fs::path file = is_program_text(piece) ? piece : piece + ".w";
      std::error_code problem;
      if (!file.has_parent_path() || !fs::is_regular_file(folder / file, problem)) continue;
      add_folder(folder / file.parent_path(), place / file.parent_path());
    }
  }

 private:
  std::map<std::string, std::string>& library_;
  std::set<fs::path> seen_;
};

/// Each file that the experiment would read its values from, with the place that names it.
std::vector<std::pair<fs::path, Span>> data_files(const study::Experiment& experiment) {
  std::vector<std::pair<fs::path, Span>> files;
  const auto add = [&](const auto& entry) {
    const auto* path = std::get_if<fs::path>(&entry.data);
    if (path != nullptr) files.emplace_back(*path, entry.target.span);
  };
  std::ranges::for_each(experiment.inputs, add);
  std::ranges::for_each(experiment.expectations, add);
  return files;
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
      fail(Code{"bad-submission"}, {}, fmt::format("a parameter is NAME=VALUE, not `{}`", pair));
    }
    options.parameters[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
}

}  // namespace

Playground::Playground(const std::optional<std::string>& program) {
  for (const std::string& path : bundled_paths("")) {
    if (is_program_text(path) || (path.starts_with("examples/") && path.ends_with(".toml"))) {
      const Source source = bundled_source(path);
      library_[source->name] = source->text;
    }
  }
  if (!program) return;
  const study::Experiment experiment = study::open_experiment(*program);
  if (experiment.layout_span && is_bundled(experiment.layout_span.file->name)) {
    first_ = experiment.layout_span.file->name;
  } else {
    adopt(*program, experiment);
  }
}

/// Copies the user's program into the library, with the sources that it may use.
void Playground::adopt(const fs::path& file, const study::Experiment& experiment) {
  const fs::path name = read_source(file)->name;
  if (experiment.layout_span) {
    first_ = name;
    library_[first_] = experiment.layout_span.file->text;
  } else {
    first_ = fs::path(name).replace_extension(".toml");
    library_[first_] = fmt::format("format = {}\nlayout = {}\n", study::experiment_format,
                                   Json(name.filename().string()).compact_text());
  }
  for (const auto& [path, span] : data_files(experiment)) own_data_.insert(path);
  own_data_.insert(experiment.settings.compile.machine);

  const fs::path folder = name.parent_path();
  SourceCollector own(library_);
  own.add_folder(folder, folder);
  own.add_folders_named_in(library_[first_], folder, folder);
  for (const fs::path& included : experiment.settings.compile.folders) {
    SourceCollector(library_).add_folder(included, folder);
  }
}

std::string Playground::library_json() const {
  const auto file_json = [](const auto& file) {
    return Json::Object{{"name", file.first}, {"text", file.second}};
  };
  return Json(Json::Object{{"first", first_}, {"files", report::list_of(library_, file_json)}})
      .compact_text();
}

study::Experiment Playground::read_submission(std::string_view submission) const {
  const std::vector<std::string> fields = fields_of(submission);
  study::Experiment experiment = study::read_experiment(make_source(fields[0], fields[1]));
  CompileOptions& options = experiment.settings.compile;
  read_parameters(fields[2], options);
  for (std::size_t i = 3; i < fields.size(); i += 2) options.texts[fields[i]] = fields[i + 1];
  confine(experiment);
  return experiment;
}

void Playground::confine(study::Experiment& experiment) const {
  const auto check = [&](const fs::path& file, const Span& named_at) {
    if (is_bundled(file) || own_data_.contains(file)) return;
    fail(Code{"outside-playground"}, named_at,
         fmt::format("`{}` is not one of the playground's files", file.string()));
  };
  study::Settings& settings = experiment.settings;
  for (const auto& [path, span] : data_files(experiment)) check(path, span);
  const std::string& machine = settings.compile.machine;
  if (!bundled_bytes(fmt::format("machines/{}.toml", machine))) check(machine, {});

  experiment.outputs.clear();
  settings.compile.read_disk = false;
  settings.run.threads = 1;
  settings.run.max_cycles =
      std::min(settings.run.max_cycles.value_or(max_playground_cycles), max_playground_cycles);
}

std::string Playground::run(std::string_view submission) const {
  try {
    study::Experiment experiment = read_submission(submission);
    std::optional<std::string> recording;
    experiment.settings.review = [&](const Simulation& simulation, const Result& result) {
      recording = record({&simulation, &result, experiment.settings.run});
    };
    const report::Report report = report::experiment_report(study::run_experiment(experiment));
    return run_data(report, recording);
  } catch (const Error& problem) {
    return run_data(report::invalid_report(problem.diagnostics()), std::nullopt);
  } catch (const std::bad_alloc&) {
    const Diagnostic full = error(Code{"host-memory"}, {}, "the run has used up its memory");
    return run_data(report::invalid_report({full}), std::nullopt);
  }
}

}  // namespace weft::viewer
