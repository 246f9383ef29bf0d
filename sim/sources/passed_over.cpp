#include "sources/passed_over.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/text/strings.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::set<std::string> distinct_lines(const Source& source) {
  std::set<std::string> lines;
  std::istringstream text(source->text);
  for (std::string line; std::getline(text, line);) {
    if (!trim(line).empty()) lines.emplace(trim(line));
  }
  return lines;
}

/// A file of the user's own may happen to have a bundled name. A copy keeps a third of the lines.
bool is_edited_copy(const Source& copy, const Source& original) {
  const std::set<std::string> theirs = distinct_lines(copy);
  const std::set<std::string> ours = distinct_lines(original);
  const auto kept =
      std::ranges::count_if(ours, [&](const auto& line) { return theirs.contains(line); });
  return trim(copy->text) != trim(original->text) && kept * 3 >= std::ssize(ours);
}

/// Null for a file that cannot be read: the program does not need it, so that is no error.
Source read_if_possible(const fs::path& path) {
  std::error_code problem;
  try {
    return fs::is_regular_file(path, problem) ? read_source(path) : nullptr;
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

void PassedOverCopies::note(const OpenedSource& opened) {
  if (find(opened.source) == nullptr)
    opened_.push_back({opened.source, std::string(opened.asked_as), opened.wanted_at});
}

std::vector<Diagnostic> PassedOverCopies::warnings(const SourceSearch& search) const {
  if (!search.read_disk) return {};
  std::set<fs::path> folders(search.folders.begin(), search.folders.end());
  if (is_bundled(opened_.front().source)) folders.emplace();
  for (const Opened& own : opened_) {
    if (!is_bundled(own.source)) folders.insert(fs::path(own.source->name).parent_path());
  }
  std::vector<Diagnostic> found;
  std::set<std::string> named;
  for (const Opened& bundled : opened_) {
    if (!is_bundled(bundled.source) || !bundled.wanted_at ||
        bundled.asked_as.starts_with(bundled_prefix))
      continue;
    for (const fs::path& folder : folders) {
      Source copy = read_if_possible(folder / bundled.asked_as);
      if (!copy) copy = read_if_possible(folder / fs::path(bundled.asked_as).filename());
      if (copy && find(copy) == nullptr && is_edited_copy(copy, bundled.source) &&
          named.insert(copy->name).second)
        found.push_back(warn_of(copy, bundled));
    }
  }
  return found;
}

const PassedOverCopies::Opened* PassedOverCopies::find(const Source& source) const {
  const auto found = std::ranges::find_if(
      opened_, [&](const Opened& opened) { return opened.source->name == source->name; });
  return found == opened_.end() ? nullptr : &*found;
}

Diagnostic PassedOverCopies::warn_of(const Source& copy, const Opened& bundled) const {
  Diagnostic found =
      warning(Code{"copy-passed-over"}, bundled.wanted_at,
              "this finds `{}`, and not your edited `{}`", bundled.source->name, copy->name);
  // Each was opened before the file that it names, so the chain ends.
  std::string chain;
  const Opened* asker = find(bundled.wanted_at.file);
  for (; asker != nullptr && is_bundled(asker->source);
       asker = asker->wanted_at ? find(asker->wanted_at.file) : nullptr)
    chain += fmt::format("{}`{}`", chain.empty() ? "" : ", ", asker->source->name);
  if (chain.empty() && !copy->name.ends_with(bundled.asked_as))
    return std::move(found).with_note(
        fmt::format("to use yours, import it as `{}`", fs::path(bundled.asked_as).stem().string()));
  if (chain.empty())
    return std::move(found).with_note(
        "to use yours, put it beside this file, or give its folder with -I");
  return std::move(found).with_note(fmt::format(
      "a bundled file takes bundled ones first; to use yours, put copies of the files that lead "
      "to it beside it, and run those: {}",
      chain));
}

}  // namespace weft
