// How one source finds another.
#include <fmt/core.h>

#include "base/text/strings.hpp"
#include "sources/sources.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// A folder on disk, or in the embedded library.
struct Place {
  fs::path folder;
  bool bundled = false;

  Source open(const fs::path& file) const {
    const fs::path path = folder / file;
    if (bundled) return bundled_source(path.lexically_normal().string());
    std::error_code problem;
    return fs::exists(path, problem) && !fs::is_directory(path, problem) ? read_source(path)
                                                                         : nullptr;
  }

  /// The files here that a user who wrote `file` may have meant.
  void list_kin_of(const fs::path& file, std::vector<std::string>& names) const {
    if (bundled) {
      const std::string prefix = (folder / "").string();
      for (const auto& path : bundled_paths(prefix)) names.push_back(path.substr(prefix.size()));
      return;
    }
    std::error_code problem;
    for (fs::directory_iterator entry("." / folder / file.parent_path(), problem), end;
         !problem && entry != end; entry.increment(problem)) {
      names.push_back(file.parent_path() / entry->path().filename());
    }
  }

  std::string name() const {
    if (bundled) return std::string(bundled_prefix) + folder.string();
    return folder.empty() ? "." : folder.string();
  }
};

Place place_of(const Span& span) {
  std::string_view name = span ? std::string_view(span.file->name) : "";
  const bool bundled = name.starts_with(bundled_prefix);
  if (bundled) name.remove_prefix(bundled_prefix.size());
  return {fs::path(name).parent_path(), bundled};
}

std::vector<Place> places_to_look(const SourceSearch& search, const Place& beside) {
  std::vector<Place> places;
  if (beside.bundled || search.read_disk) places.push_back(beside);
  if (search.read_disk) {
    for (const fs::path& folder : search.folders) places.push_back({folder});
  }
  for (const char* folder : {"kernels", "layouts"}) {
    if (!beside.bundled || beside.folder != folder) places.push_back({folder, true});
  }
  return places;
}

Source find_string(const SourceSearch& search, const fs::path& path) {
  const fs::path wanted = path.lexically_normal();
  for (const auto& [name, text] : search.strings) {
    if (fs::path(name).lexically_normal() == wanted) return make_source(name, text);
  }
  return nullptr;
}

Diagnostic not_found(const SourceSearch& search, const std::vector<Place>& places,
                     const fs::path& file, const Span& wanted_at) {
  std::vector<std::string> names;
  std::string looked_in;
  for (const auto& [name, text] : search.strings) names.push_back(name);
  for (const Place& place : places) {
    place.list_kin_of(file, names);
    looked_in += fmt::format("{}`{}`", looked_in.empty() ? "" : ", ", place.name());
  }
  std::erase_if(names, [&](const fs::path& name) { return name.extension() != file.extension(); });
  return error(Code{"source-not-found"}, wanted_at, "cannot find `{}`{}", file.string(),
               did_you_mean(file.string(), names))
      .with_note("looked in " + looked_in);
}

Source find_override(const SourceSearch& search, std::string_view file, const Span& wanted_at) {
  const bool imported = wanted_at && lower_case(wanted_at.file->name).ends_with(".w");
  const auto found = search.overrides.find(file);
  return imported || found == search.overrides.end() ? nullptr : found->second;
}

Source recall(const SourceSearch& search, std::string_view file, const Span& wanted_at) {
  const auto found = search.remembered.find(OpenedSource{nullptr, file, wanted_at}.request());
  return found == search.remembered.end() ? nullptr : found->second;
}

Source look_for(const SourceSearch& search, std::string_view file, const Span& wanted_at) {
  if (Source source = recall(search, file, wanted_at)) return source;
  if (Source source = find_override(search, file, wanted_at)) return source;
  const Place beside = place_of(wanted_at);
  if (Source source = beside.bundled ? nullptr : find_string(search, beside.folder / file)) {
    return source;
  }
  if (!beside.bundled || search.strings_replace_bundled) {
    if (Source source = find_string(search, file)) return source;
  }

  std::vector<Place> places = places_to_look(search, beside);
  if (file.starts_with(bundled_prefix)) {
    file.remove_prefix(bundled_prefix.size());
    places = {Place{.bundled = true}};
  }
  for (const Place& place : places) {
    if (Source source = place.open(file)) return source;
  }
  throw Error(not_found(search, places, file, wanted_at));
}

}  // namespace

Source SourceSearch::read(const fs::path& path) const {
  Source source = recall(*this, path.native(), {});
  if (!source) source = read_source(path);
  if (on_open) on_open({source, path.native()});
  return source;
}

Source SourceSearch::find(std::string_view file, const Span& wanted_at) const {
  Source source = look_for(*this, file, wanted_at);
  if (on_open) on_open({source, file, wanted_at});
  return source;
}

}  // namespace weft
