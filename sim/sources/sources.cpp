#include "sources/sources.hpp"

#include <algorithm>
#include <utility>

#include "base/input.hpp"
#include "base/text/strings.hpp"
#include "sources/bundled_files.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

/// The one name of a file on disk: its real path, from the working folder if it lies within it.
std::string name_on_disk(const fs::path& path) {
  std::error_code problem;
  const fs::path real = fs::canonical(path, problem);
  if (problem || !fs::is_regular_file(real, problem)) return path.string();
  const fs::path relative = real.lexically_relative(fs::current_path(problem));
  const bool within = !relative.empty() && *relative.begin() != "..";
  return within && !relative.string().starts_with(bundled_prefix) ? relative : real;
}

}  // namespace

Source make_source(std::string name, std::string_view bytes) {
  check_size(name, bytes.size(), max_source_bytes);
  return decode_text(std::move(name), bytes);
}

Source read_source(const fs::path& path) {
  return make_source(name_on_disk(path), read_file(path, max_source_bytes));
}

bool is_program_source(const fs::path& path) {
  return path.extension() == ".w" || path.extension() == ".paint";
}

bool has_source_extension(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".w" || extension == ".paint" || extension == ".csl" || extension == ".toml";
}

Source bundled_source(std::string_view path) {
  const auto bytes = bundled_bytes(path);
  return bytes ? make_source(std::string(bundled_prefix).append(path), *bytes) : nullptr;
}

std::optional<std::string_view> bundled_bytes(std::string_view path) {
  for (const BundledFile& file : bundled_files()) {
    if (file.path == path) return file.bytes;
  }
  return {};
}

std::vector<std::string> bundled_paths(std::string_view prefix) {
  std::vector<std::string> paths;
  for (const BundledFile& file : bundled_files()) {
    if (file.path.starts_with(prefix)) paths.emplace_back(file.path);
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

}  // namespace weft
