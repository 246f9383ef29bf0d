#include "languages/csl/evaluate/program.hpp"

namespace weft::csl {
namespace {

constexpr std::string_view library_folder = "kernels/csl/";
constexpr std::size_t most_remarks = 1000;

[[noreturn]] void refuse_library(const std::string& name, const Span& wanted_at) {
  if (name.starts_with("kernels/") || name == "message_passing")
    fail(Code{"csl-unsupported"}, wanted_at, "the library `<{}>` is not supported", name);
  std::vector<std::string> names;
  for (const std::filesystem::path path : bundled_paths(library_folder))
    names.push_back(path.lexically_relative(library_folder).replace_extension());
  fail(Code{"source-not-found"}, wanted_at, "there is no library `<{}>`{}", name,
       did_you_mean(name, names));
}

}  // namespace

/// Beside the file that names it, or else beside the layout, as until SDK 1.2.
Source Program::find_file(std::string_view name, const Span& wanted_at) const try {
  return search_.find(name, wanted_at);
} catch (const Error& first) {
  try {
    return search_.find(name, {layout_});
  } catch (const Error&) {
    throw first;
  }
}

Source Program::find(std::string_view name, const Span& wanted_at) const {
  if (!name.starts_with('<') || !name.ends_with('>')) return find_file(name, wanted_at);
  std::string stem(name.substr(1, name.size() - 2));
  if (stem.ends_with(".csl")) stem.resize(stem.size() - 4);
  for (const std::filesystem::path& folder : options.import_paths) {
    std::error_code problem;
    const std::filesystem::path path = folder / (stem + ".csl");
    if (search_.remembered.contains({"", path}) ||
        (search_.read_disk && is_regular_file(path, problem)))
      return search_.read(path);
  }
  if (stem.starts_with("memcpy_multi/"))
    stem.replace(0, stem.find('/'), "memcpy");  // Its old name.
  const std::string path = fmt::format("{}{}.csl", library_folder, stem);
  if (!bundled_bytes(path)) refuse_library(stem, wanted_at);
  return search_.find(std::string(bundled_prefix) + path, wanted_at);
}

const File& Program::open(std::string_view name, const Span& wanted_at) {
  const File*& file = opened_[{wanted_at.file.get(), std::string(name)}];
  if (file == nullptr) file = &parsed(find(name, wanted_at));
  return *file;
}

const File& Program::parsed(const Source& source) {
  const auto found = files_.find(source->name);
  return found != files_.end() ? found->second : files_[source->name] = parse(source);
}

bool Program::is_new(const Span& span, const std::string& text) {
  return said_.size() < most_remarks && said_.emplace(span.file.get(), span.offset, text).second;
}

void Program::warn(Diagnostic warning) {
  if (is_new(warning.span, warning.message)) warnings.push_back(std::move(warning));
}

void Program::print(std::string line, const Span& span, bool may_repeat) {
  if (prints.size() < most_remarks && (may_repeat || is_new(span, line)))
    prints.push_back(std::move(line));
}

}  // namespace weft::csl
