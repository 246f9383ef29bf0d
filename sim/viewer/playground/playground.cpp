#include "viewer/playground/playground.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "commands/watching/watching.hpp"
#include "viewer/playground/download.hpp"
#include "viewer/playground/submission.hpp"
#include "viewer/replay/replay.hpp"

namespace weft::playground {

using output::compact_text;
using output::Json;

// embed.cmake defines these. The last two are empty if the libraries were not installed.
extern const std::string_view editor_style;
extern const std::string_view editor_markup;
extern const std::string_view editor_script;
extern const std::string_view welcome_text;
extern const std::string_view libraries_style;
extern const std::string_view libraries_script;

Playground::Playground(std::optional<std::string> program, const commands::Context& context)
    : program_(std::move(program)),
      library_(program_ ? library_with(*program_, context) : bundled_library()) {}

void Playground::reload() {
  if (!program_) return;
  Library fresh = library_as_it_is_now(*program_);
  // The page may hold an older experiment, or a mended one, which still reads the data.
  fresh.own_data.merge(library_.own_data);
  library_ = std::move(fresh);
}

std::string Playground::page(const BackEnd& back_end) const {
  if (libraries_script.empty()) {
    fail(Code{"cannot-serve"}, {},
         "this Weft was built without its editor; install libjs-codemirror and libjs-markdown-it, "
         "and build it again");
  }
  const auto file_json = [](const auto& file) {
    return Json{{"name", file.first}, {"text", file.second}};
  };
  const Json library{{"first", library_.first},
                     {"project", library_.project.string()},
                     {"welcome", welcome_text},
                     {"files", output::list_of(library_.texts, file_json)}};
  return replay::replay_page("Weft playground", compact_text(library),
                             {fmt::format("{}{}", libraries_style, editor_style), editor_markup,
                              libraries_script, fmt::format("{}{}", back_end.script, editor_script),
                              fmt::format("playgroundOn({})", back_end.name)});
}

Playground::Route Playground::route(std::string_view name) {
  if (name == "run") return &Playground::run;
  if (name == "files") return &Playground::files;
  return name == "download" ? &Playground::download : nullptr;
}

std::string Playground::run(std::string_view submission) const {
  std::vector<Diagnostic> refusal;
  try {
    Submission program = read_submission(submission, library_);
    program.experiment.settings.watch = {.recording = true};
    const commands::ExperimentResult result = run_experiment(program.experiment, program.search);
    return replay_data(experiment_report(result), result.run);
  } catch (const Error& problem) {
    refusal = problem.diagnostics();
  } catch (const std::bad_alloc&) {
    refusal = {error(Code{"host-memory"}, {}, "the run has used up its memory")};
  }
  return commands::replay_data(commands::invalid_report(std::move(refusal)), {});
}

std::string Playground::files(std::string_view submission) const {
  std::vector<std::string> sources;
  try {
    Submission program = read_submission(submission, library_);
    SourceSearch& search = program.search;
    search.on_open = [&](const OpenedSource& opened) {
      const std::string& name = opened.source->name;
      if (search.strings.contains(name) && std::ranges::count(sources, name) == 0)
        sources.push_back(name);
    };
    compile_experiment(program.experiment, search);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its run will say the same.
  }
  return compact_text({{"sources", sources}});
}

std::string Playground::download(std::string_view submission) const {
  try {
    return download_parts(read_submission(submission, library_));
  } catch (const Error& problem) {
    return compact_text({{"problem", problem.diagnostics().front().message}}) + '\0';
  }
}

}  // namespace weft::playground
