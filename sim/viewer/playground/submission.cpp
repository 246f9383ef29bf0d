#include "viewer/playground/submission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace weft::playground {
namespace {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

std::vector<std::string> fields_of(std::string_view submission) {
  std::vector<std::string> fields;
  std::istringstream stream{std::string(submission)};
  for (std::string field; std::getline(stream, field, '\0');) fields.push_back(field);
  if (fields.size() < 3 || fields.size() % 2 == 0) {
    fail(Code{"bad-submission"}, {}, "this is not a program as the playground's page sends it");
  }
  return fields;
}

Texts parameters_of(const std::string& pairs) {
  Texts parameters;
  std::istringstream stream(pairs);
  for (std::string pair; stream >> pair;) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      fail(Code{"bad-submission"}, {}, "a parameter is NAME=VALUE, not `{}`", pair);
    }
    parameters[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return parameters;
}

/// Adds the library's sources that are not there yet, by their paths from `folder`.
void lend(const Library& library, const fs::path& folder, Texts& texts) {
  for (const auto& [path, text] : library.texts) {
    const bool same_origin =
        path.starts_with(bundled_prefix) == folder.native().starts_with(bundled_prefix);
    const fs::path name = fs::path(path).lexically_relative(folder);
    if (same_origin && is_program_source(path) && !name.empty()) texts.emplace(name, text);
  }
}

void confine(commands::Experiment& experiment, const Library& library) {
  const auto check = [&](const fs::path& file, const Span& named_at) {
    if (is_bundled_file(file) || library.own_data.contains(file)) return;
    fail(Code{"outside-playground"}, named_at, "`{}` is not one of the playground's files",
         file.string());
  };
  commands::Settings& settings = experiment.settings;
  for (const auto& [path, target] : data_files(experiment)) check(path, target.span);
  const std::string& machine = settings.compile.machine;
  if (!bundled_bytes(fmt::format("machines/{}.toml", machine))) check(machine, {});

  settings.compile.read_disk = false;
  settings.run.threads = 1;
  settings.run.max_cycles =
      std::min(settings.run.max_cycles.value_or(max_playground_cycles), max_playground_cycles);
}

}  // namespace

Submission read_submission(std::string_view fields, const Library& library) {
  const std::vector<std::string> field = fields_of(fields);
  Submission submission{make_source(field[0], field[1]), parameters_of(field[2])};
  commands::Experiment& experiment = submission.experiment;
  experiment = commands::read_experiment(submission.file);
  // The layout is then looked for among the texts, and not in a bundled folder behind them.
  experiment.layout_span.file = make_source(fs::path(field[0]).filename(), field[1]);

  CompileOptions& options = experiment.settings.compile;
  for (const auto& [name, value] : submission.parameters) options.parameters[name] = value;
  lend(library, submission.folder(), options.texts);
  for (std::size_t i = 3; i < field.size(); i += 2) {
    if (field[i].empty()) {
      options.texts.erase(field[i + 1]);
    } else {
      options.texts[field[i]] = field[i + 1];
    }
  }
  const bool offers_bundled = !library.has_namesake || field[0] != library.first;
  if (offers_bundled) {
    lend(library, "weft:kernels", options.texts);
    lend(library, "weft:layouts", options.texts);
  }
  submission.outputs = std::exchange(experiment.outputs, {});
  confine(experiment, library);
  submission.search = experiment.settings.search();
  submission.search.strings_replace_bundled = offers_bundled;
  return submission;
}

}  // namespace weft::playground
