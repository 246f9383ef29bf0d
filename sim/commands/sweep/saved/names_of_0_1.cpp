#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "base/text/strings.hpp"
#include "commands/file_ledger.hpp"
#include "commands/sweep/saved/point_names.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<fs::path>;

std::vector<std::string> pieces_of(std::string_view line, std::string_view separators) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = std::min(line.find_first_of(separators, start), line.size());
    if (end > start) pieces.emplace_back(line.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

/// Whatever in a line might name a source: each piece between quotes, and each word. A kernel is
/// named without its extension.
std::vector<std::string> sources_named_in(std::string_view line) {
  std::vector<std::string> names;
  for (const std::string_view separators : {"\"'", "\"' \t;,(){}[]=:"}) {
    for (const std::string& name : pieces_of(line, separators)) {
      names.push_back(has_source_extension(name) ? name : name + ".w");
    }
  }
  return names;
}

/// Whatever in a source might name a file that a run reads. Only an experiment names data.
std::vector<std::string> files_named_in(const std::string& text, bool is_experiment) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto add = [&](const std::string& name) {
    if (seen.insert(name).second) names.push_back(name);
  };
  bool among_outputs = false;
  std::istringstream lines(text);
  for (std::string padded; std::getline(lines, padded);) {
    const std::string_view line = trim(padded);
    std::ranges::for_each(sources_named_in(line), add);
    if (!is_experiment || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      among_outputs = line.starts_with("[outputs") || line.starts_with("[streams.out");
    }
    if (!among_outputs) std::ranges::for_each(pieces_of(line, "\"'"), add);
  }
  return names;
}

/// What is in some files, and in those that they name.
class Contents {
 public:
  explicit Contents(const Folders& folders) : folders_(folders) {}

  void add(const std::string& name, const fs::path& beside) {
    add_file(beside / name);
    for (const fs::path& folder : folders_) add_file(folder / name);
  }

  std::uint64_t value() const { return hash_.value; }

 private:
  /// Pipes are left unread, since the point needs what is in them.
  void add_file(const fs::path& file) {
    std::error_code problem;
    if (!is_ordinary_file(file)) return;
    if (!seen_.insert(fs::canonical(file, problem)).second) return;
    if (has_source_extension(file)) return add_source(file);
    hash_.add_file(file);
  }

  /// By its text, which is the same in any encoding and with any line ends.
  void add_source(const fs::path& file) {
    std::string text;
    try {
      text = read_source(file)->text;
    } catch (const Error&) {
      return;  // A point that needs it will say what is wrong.
    }
    hash_.add(text);
    for (const std::string& name :
         files_named_in(text, lower_case(file.extension().string()) == ".toml")) {
      add(name, file.parent_path());
    }
  }

  const Folders& folders_;
  std::set<fs::path> seen_;
  Fingerprint hash_;
};

/// What a value stands for, beyond its spelling. A layout's parameter may name a kernel.
std::uint64_t meaning_of(const Assignment& setting, const Folders& folders) {
  Contents contents(folders);
  contents.add(setting.value, {});
  if (!setting.key.empty()) {
    for (const std::string& name : sources_named_in(setting.value)) contents.add(name, {});
  }
  return contents.value();
}

/// Those of -I, and those that hold the point's own sources.
Folders folders_of(const SweepPlan& plan, const SweepPoint& point) {
  std::set<fs::path> own;
  for (const Assignment& setting : point.settings) {
    if (has_source_extension(setting.value)) own.insert(fs::path(setting.value).parent_path());
  }
  Folders folders = plan.folders;
  folders.insert(folders.end(), own.begin(), own.end());
  return folders;
}

}  // namespace

std::vector<std::string> names_of_0_1(const SweepPlan& plan, bool timed) {
  std::map<Folders, std::map<std::string, std::uint64_t>> meanings;
  std::map<std::uint64_t, int> alike;
  std::vector<std::string> identities;
  for (const SweepPoint& point : plan.points) {
    auto& [folders, known] = *meanings.try_emplace(folders_of(plan, point)).first;
    std::set<std::string> facts;  // Sorted, since the order of settings means nothing.
    for (const Assignment& setting : point.settings) {
      const auto [fact, is_new] =
          known.try_emplace(fmt::format("{} {}={}", setting.option, setting.key, setting.value));
      if (is_new) fact->second = meaning_of(setting, folders);
      facts.insert(fmt::format("{} {}", fact->first, fact->second));
    }
    Fingerprint hash;
    hash.add(timed ? "timed " + plan.command : plan.command);
    if (plan.labelled) hash.add(point.cells.front());
    for (const std::string& fact : facts) hash.add(fact);
    hash.add(std::to_string(alike[hash.value]++));
    identities.push_back(fmt::format("p{:016x}", hash.value));
  }
  return identities;
}

}  // namespace weft::commands
