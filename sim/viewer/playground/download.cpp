#include "viewer/playground/download.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

#include "base/input.hpp"
#include "sources/toml_source.hpp"

namespace weft::playground {

using output::compact_text;
using output::Json;

namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_data_bytes = std::size_t{512} << 20;

/// An experiment reads a string as if it were typed, so only the look of a whole number is at
/// stake.
std::string toml_value(const std::string& typed) {
  const std::string number = std::to_string(std::strtoll(typed.c_str(), nullptr, 10));
  return typed == number ? number : compact_text(typed);
}

std::string toml_entry(const std::string& name, const std::string& typed) {
  std::ostringstream key;
  key << toml::table{{name, 0}};  // It has quotes if it needs them.
  return key.str().substr(0, key.str().size() - 1) + toml_value(typed);
}

/// Changes the text and not the tree, which would lose the comments and the order of the inputs.
std::string with_parameter(const Source& file, const std::string& name, const std::string& typed) {
  std::string text = file->text.ends_with('\n') ? file->text : file->text + '\n';
  const std::string entry = toml_entry(name, typed);
  const toml::table root = parse_toml(file);
  const toml::table* parameters = root["parameters"].as_table();
  if (parameters == nullptr) return fmt::format("{}\n[parameters]\n{}\n", text, entry);
  if (const toml::node* old = parameters->get(name)) {
    const Span value = span_of(file, old->source());
    return text.replace(value.offset, value.length, toml_value(typed));
  }
  const std::size_t start = span_of(file, parameters->source()).offset;
  if (parameters->is_inline())
    return text.insert(start + 1, parameters->empty() ? entry : entry + ",");
  if (text[start] == '[') return text.insert(text.find('\n', start) + 1, entry + '\n');
  return fmt::format("parameters.{}\n{}", entry, text);
}

/// On the page, a source in another folder also finds those beside the experiment, among them the
/// edited copies of bundled ones. `weft run` does so only if it is told to.
bool needs_own_folder_included(const Submission& submission) {
  bool needs = false;
  SourceSearch search = submission.search;
  search.on_open = [&](const OpenedSource& opened) {
    needs |= opened.wanted_at && fs::path(opened.wanted_at.file->name).has_parent_path() &&
             !is_bundled(opened.source) && opened.source->name == opened.asked_as;
  };
  try {
    compile_experiment(submission.experiment, search);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the download will say the same.
  }
  return needs;
}

std::string with_own_folder_included(const Source& file) {
  const toml::table root = parse_toml(file);
  const toml::array* folders = root["include"].as_array();
  if (folders == nullptr) return "include = [\".\"]\n" + file->text;
  return std::string(file->text).insert(span_of(file, folders->source()).offset + 1, "\".\", ");
}

std::set<fs::path> files_read_by(const commands::Experiment& experiment) {
  std::set<fs::path> files;
  for (const auto& [path, target] : data_files(experiment)) files.insert(path);
  const std::string& machine = experiment.settings.compile.machine;
  if (!bundled_bytes(fmt::format("machines/{}.toml", machine))) files.insert(machine);
  return files;
}

std::string bytes_of(const fs::path& file) {
  if (!is_bundled_file(file)) return read_file(file, max_data_bytes);
  return std::string(bundled_bytes(file.native().substr(bundled_prefix.size())).value_or(""));
}

}  // namespace

std::string download_parts(const Submission& submission) {
  Source file = submission.file;
  for (const auto& [name, typed] : submission.parameters) {
    file = make_source(file->name, with_parameter(file, name, typed));
  }
  if (needs_own_folder_included(submission))
    file = make_source(file->name, with_own_folder_included(file));

  // Empty if the experiment has the file's absolute path, and so finds it where it is.
  const auto name_of = [&](const fs::path& path) {
    return path.lexically_normal().lexically_relative(submission.folder());
  };
  std::set<std::string> folders;
  for (const commands::Output& output : submission.outputs) {
    if (const fs::path name = name_of(output.path); name.has_parent_path())
      folders.insert(name.parent_path());
  }
  Json data = Json::array();
  std::string all_bytes;
  for (const fs::path& path : files_read_by(submission.experiment)) {
    const fs::path name = name_of(path);
    if (name.empty()) continue;
    const std::string bytes = bytes_of(path);
    data.push_back({{"name", name.string()}, {"size", bytes.size()}});
    all_bytes += bytes;
  }
  const Json parts{{"experiment", file->text}, {"data", data}, {"folders", folders}};
  return compact_text(parts) + '\0' + all_bytes;
}

}  // namespace weft::playground
