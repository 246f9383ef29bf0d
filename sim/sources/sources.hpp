// Where text comes from: files, strings, and the library that is embedded in the binary.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft {

inline constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

/// A source made from bytes as people save them (BOM, CRLF, UTF-16). Throws Error if not text.
Source make_source(std::string name, std::string_view bytes);

/// Reads a file that the user named. Throws Error if it cannot.
Source read_source(const std::filesystem::path& path);

/// Whether it ends in .w or .paint, in lower case, as an import would seek it.
bool is_program_source(const std::filesystem::path& path);

/// Whether it ends in .w, .paint, .csl or .toml, in any case.
bool has_source_extension(const std::filesystem::path& path);

/// A file of the embedded library, such as "kernels/jacobi.w", "layouts/jacobi.paint",
/// "examples/poisson/tutorial.toml" or "machines/wse3.toml"; null if there is none. Its name is
/// that path behind `bundled_prefix`.
Source bundled_source(std::string_view path);
inline constexpr std::string_view bundled_prefix = "weft:";
inline bool is_bundled(const Source& source) { return source->name.starts_with(bundled_prefix); }

/// The bytes of a file in the embedded library, text or not.
std::optional<std::string_view> bundled_bytes(std::string_view path);

/// The paths in the embedded library that start with `prefix`, sorted.
std::vector<std::string> bundled_paths(std::string_view prefix);

/// A source that a search has found.
struct OpenedSource {
  Source source;
  std::string_view asked_as;
  Span wanted_at;  ///< None if the user named it.

  /// Its key in SourceSearch::remembered.
  std::pair<std::string, std::string> request() const {
    return {wanted_at ? wanted_at.file->name : "", std::string(asked_as)};
  }
};

/// The rules by which one source finds another. Compiling opens every file through one of these, so
/// `on_open` learns exactly what a program is made of.
struct SourceSearch {
  std::map<std::string, std::string> strings;  ///< Texts by file name; these come first.
  std::vector<std::filesystem::path> folders;  ///< The `-I` folders.
  bool read_disk = true;                       ///< False confines lookup to strings and library.
  /// False hides the strings from bundled sources, as the files of a user's folder are.
  bool strings_replace_bundled = true;
  /// Kernels that take the place of those which a layout names, such as "fast.w". What a kernel
  /// imports is not replaced, so an override may build on the file that it stands in for.
  std::map<std::string, Source, std::less<>> overrides;
  /// What an earlier search found, by the name of the source that asked and by what it asked for.
  /// These come before all else, so a program can be compiled again when its files have gone.
  std::map<std::pair<std::string, std::string>, Source> remembered;
  std::function<void(const OpenedSource&)> on_open;

  /// Reads a file that the user named. Throws Error.
  Source read(const std::filesystem::path& path) const;

  /// Looks for `file` among the strings, beside the source of `wanted_at`, in the folders, and
  /// then in the library's kernels/ or layouts/. One file always gets one name, however it is
  /// reached. Throws Error at `wanted_at`, saying where it looked.
  Source find(std::string_view file, const Span& wanted_at) const;
};

}  // namespace weft
