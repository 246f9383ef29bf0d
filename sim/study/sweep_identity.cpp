#include "study/sweep_identity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "host/computer.hpp"
#include "machine/profile.hpp"

namespace weft::study {
namespace {

namespace fs = std::filesystem;

/// FNV-1a (Fowler, Noll and Vo), which is the same on every platform.
struct Hash {
  std::uint64_t value = 0xcbf29ce484222325;

  void add(std::string_view bytes) {
    constexpr std::uint64_t prime = 0x100000001b3;
    for (const char byte : bytes) value = (value ^ static_cast<unsigned char>(byte)) * prime;
    value = (value ^ bytes.size()) * prime;
  }
};

bool is_source(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".w" || extension == ".paint" || extension == ".toml";
}

/// Whatever in a line of source might be a file's name: each piece between quotes, and each word.
/// A kernel is named without its extension.
std::vector<std::string> names_in(std::string_view line) {
  std::vector<std::string> names;
  for (const std::string_view separators : {"\"'", "\"' \t\r;,(){}[]=:"}) {
    for (std::size_t start = 0; start < line.size();) {
      const std::size_t end = std::min(line.find_first_of(separators, start), line.size());
      const std::string_view name = line.substr(start, end - start);
      if (!name.empty()) names.insert(names.end(), {std::string(name), fmt::format("{}.w", name)});
      start = end + 1;
    }
  }
  return names;
}

/// Pipes are left unread, since the point needs what is in them.
void add_file(Hash& hash, const fs::path& file, const std::vector<fs::path>& folders,
              std::set<fs::path>& seen) {
  std::error_code problem;
  if (!fs::is_regular_file(file, problem) || !seen.insert(fs::canonical(file, problem)).second) {
    return;
  }
  const bool source = is_source(file);
  std::ifstream stream(file, std::ios::binary);
  for (std::string line; std::getline(stream, line);) {
    hash.add(line);
    if (!source) continue;
    for (const std::string& name : names_in(line)) {
      add_file(hash, file.parent_path() / name, folders, seen);
      for (const fs::path& folder : folders) add_file(hash, folder / name, folders, seen);
    }
  }
}

/// What a value stands for, beyond its spelling.
std::uint64_t meaning_of(const std::string& value, const std::vector<fs::path>& folders) {
  Hash hash;
  std::set<fs::path> seen;
  add_file(hash, value, folders, seen);
  for (const fs::path& folder : folders) add_file(hash, folder / value, folders, seen);
  return hash.value;
}

/// A profile in a file is covered as any file is.
Hash hash_of_sweep(const SweepPlan& plan, bool timed) {
  Hash hash;
  hash.add(plan.command);
  hash.add(timed ? host::this_computer().processor : "");
  for (const char* bundled : {"wse3", "wse2"}) {
    const MachineSpec machine = load_machine(bundled);
    for (const MachineFact& fact : machine.facts) hash.add(fact.value);
  }
  return hash;
}

}  // namespace

std::vector<std::string> identify_points(const SweepPlan& plan, bool timed) {
  const Hash of_sweep = hash_of_sweep(plan, timed);

  std::map<std::string, std::uint64_t> meanings;
  std::set<std::uint64_t> taken;
  std::vector<std::string> identities;
  for (const SweepPoint& point : plan.points) {
    std::set<std::string> facts;  // Sorted, since the order of settings means nothing.
    for (const auto& [option, key, value] : point.settings) {
      if (!meanings.contains(value)) meanings[value] = meaning_of(value, plan.folders);
      facts.insert(fmt::format("{} {}={} {}", option, key, value, meanings[value]));
    }
    Hash hash = of_sweep;
    if (plan.labelled) hash.add(point.cells.front());
    for (const std::string& fact : facts) hash.add(fact);
    while (!taken.insert(hash.value).second) hash.add("again");
    identities.push_back(fmt::format("p{:016x}", hash.value));
  }
  return identities;
}

}  // namespace weft::study
