// From what a user calls a program to an Experiment.
#include <fmt/format.h>

#include <algorithm>

#include "api/internal.hpp"
#include "base/input.hpp"
#include "base/text/strings.hpp"
#include "commands/run/experiment.hpp"
#include "commands/shared/options.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view examples_folder = "examples/";
constexpr std::string_view experiment_extension = ".toml";

/// Each as "poisson/tutorial".
std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const std::string& path : bundled_paths(examples_folder)) {
    if (!path.ends_with(experiment_extension)) continue;
    names.push_back(fs::path(path.substr(examples_folder.size())).replace_extension());
  }
  return names;
}

/// An example answers to its whole name and to its file's; failing those, to its folder's.
std::vector<std::string> examples_called(std::string_view name) {
  if (name.starts_with(examples_folder)) name.remove_prefix(examples_folder.size());
  std::vector<std::string> by_file;
  std::vector<std::string> by_folder;
  for (const std::string& example : example_names()) {
    if (example == name) return {example};
    if (fs::path(example).filename() == name) by_file.push_back(example);
    if (fs::path(example).parent_path() == name) by_folder.push_back(example);
  }
  return by_file.empty() ? by_folder : by_file;
}

/// What someone who typed `name` may have meant instead of a bundled example.
std::optional<std::string> namesake_on_disk(const fs::path& name) {
  for (const std::string ending : {".toml", ".paint"}) {
    for (const fs::path& stem : {name, name / (name / "").parent_path().filename()}) {
      if (is_ordinary_file(stem.string() + ending)) return stem.string() + ending;
    }
  }
  return std::nullopt;
}

/// Whether `folder` holds the files of the example's own folder, unchanged. Pages do not count.
bool is_copy_of(const Source& example, const fs::path& folder) {
  const fs::path home = fs::path(example->name.substr(bundled_prefix.size())).parent_path();
  return std::ranges::all_of(bundled_paths((home / "").string()), [&](const fs::path& path) {
    if (path.extension() == ".md") return true;
    const std::string_view bytes = bundled_bytes(path.native()).value_or("");
    const fs::path copy = folder / path.lexically_relative(home);
    std::error_code problem;
    return fs::file_size(copy, problem) == bytes.size() && read_file(copy, bytes.size()) == bytes;
  });
}

Experiment open_example(std::string_view name) {
  const std::optional<std::string> namesake = namesake_on_disk(name);
  if (examples_called(name).empty()) {
    std::error_code problem;
    if (namesake) {
      fail(Code{"unknown-program"}, {}, "`{}` is not a program; did you mean `{}`?", name,
           *namesake);
    }
    if (fs::is_directory(name, problem)) {
      fail(Code{"unknown-program"}, {}, "`{}` is a folder; name a `.paint` or `.toml` file in it",
           name);
    }
  }
  const Source example = find_example(name);
  Experiment experiment = read_experiment(example);
  if (namesake && !is_copy_of(example, fs::path(*namesake).parent_path())) {
    experiment.warnings.push_back(warning(Code{"bundled-namesake"}, {},
                                          "`{}` is the bundled example; for your own, give `{}`",
                                          name, *namesake));
  }
  return experiment;
}

}  // namespace

Source find_example(std::string_view name) {
  const std::vector<std::string> found = examples_called(name);
  if (found.size() == 1) {
    return bundled_source(fmt::format("{}{}{}", examples_folder, found[0], experiment_extension));
  }
  if (found.size() > 1) {
    fail(Code{"unknown-program"}, {}, "`{}` may be any of these examples: {}", name,
         fmt::join(found, ", "));
  }
  std::vector<std::string> short_names;
  std::vector<std::string> spellings = example_names();
  for (const fs::path example : spellings) {
    if (examples_called(example.filename().string()).size() == 1) {
      short_names.push_back(example.filename());
    }
  }
  spellings.insert(spellings.end(), short_names.begin(), short_names.end());
  throw Error(error(Code{"unknown-program"}, {}, "`{}` is neither a file nor a bundled example{}",
                    name, did_you_mean(name, spellings))
                  .with_note(fmt::format("the examples are {}", fmt::join(short_names, ", "))));
}

Experiment open_experiment(std::string_view program, const Context& context) {
  const fs::path path(program);
  const std::string ending = lower_case(path.extension().string());
  if (ending == experiment_extension) {
    Experiment experiment = read_experiment(Settings{context}.search().read(path));
    for (const auto& [file, target] : data_files(experiment)) {
      context.files->enter(file, FileUse::data_input,
                           fmt::format("the values of `{}`", target.name));
    }
    return experiment;
  }
  if (ending == ".w") {
    fail(Code{"unknown-program"}, {},
         "`{}` is a kernel; give the `.paint` layout that puts it on PEs", program);
  }
  std::error_code problem;
  const bool is_file = fs::exists(path, problem) && !fs::is_directory(path, problem);
  if (is_file || path.has_extension()) return {.layout = std::string(program)};
  return open_example(program);
}

std::vector<std::pair<fs::path, Target>> data_files(const Experiment& experiment) {
  std::vector<std::pair<fs::path, Target>> files;
  const auto add = [&](const auto& entry) {
    if (const auto* path = std::get_if<fs::path>(&entry.data))
      files.emplace_back(*path, entry.target);
  };
  std::ranges::for_each(experiment.inputs, add);
  std::ranges::for_each(experiment.expectations, add);
  return files;
}

Program compile_experiment(const Experiment& experiment, const SourceSearch& search) {
  const Source layout = experiment.layout_span
                            ? search.find(experiment.layout, experiment.layout_span)
                            : search.read(experiment.layout);
  return compile(layout, experiment.settings.compile, search);
}

Options program_options() {
  return join(
      {{{"PROGRAM", "", "A .paint or .csl layout, a .toml experiment, or a bundled example's name",
         FileUse::input},
        pairs({"parameters", "NAME=VALUE", "The layout's parameters"}),
        flag("--lenient",
             "Only warn of unused parameters and accesses out of bounds; save outputs "
             "after a deadlock")},
       compile_options()});
}

Experiment read_program(const Arguments& arguments, const Context& context) {
  const std::string program = arguments.text("PROGRAM").value_or("");
  std::error_code problem;
  if (program.find('=') != std::string::npos && program.find('/') == std::string::npos &&
      !std::filesystem::exists(program, problem)) {
    fail_value("PROGRAM", program, "the program before its parameters");
  }
  Experiment experiment = open_experiment(program, context);
  for (const auto& [name, value] : arguments.pairs("parameters", "NAME=VALUE")) {
    experiment.settings.compile.parameters[name] = value;
  }
  read_settings(arguments, context, experiment.settings);
  experiment.settings.compile.lenient |= arguments.is_on("--lenient");
  return experiment;
}

}  // namespace weft::commands
