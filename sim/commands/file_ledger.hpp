// Every file that a command reads or writes, so that no output takes the place of anything that
// matters. A file is entered as soon as it is named or opened, which is before anything is written;
// a clash is found when the second of the two is entered, whichever that is.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace weft::commands {

/// Only data may replace data, so that one run can go on from the last.
enum class FileUse : std::uint8_t { none, input, data_input, output, data_output, picture, report };

constexpr bool is_written(FileUse use) { return use >= FileUse::output; }

inline constexpr auto file_clash = Code{"file-clash"};
inline bool is_file_clash(const Error& problem) {
  return problem.diagnostics().front().code == file_clash.name;
}

/// FNV-1a (Fowler, Noll and Vo). Users' files hold its values, so it is the same on every platform
/// and in every release.
struct Fingerprint {
  std::uint64_t value = 0xcbf29ce484222325;

  void add(std::string_view bytes);
  /// Line by line.
  void add_file(const std::filesystem::path& file);
};

/// Of files, each with the last part of its name.
using Fingerprints = std::set<std::pair<std::string, std::uint64_t>>;

/// What has been read, in order: each name, with a fingerprint of what it held.
using Readings = std::vector<std::pair<std::string, std::uint64_t>>;

/// May be used from several threads.
class FileLedger {
 public:
  FileLedger() = default;
  /// For one part of a command. It enters each file in `whole` too, and takes fingerprints.
  explicit FileLedger(FileLedger* whole) : whole_(whole) {}

  /// `named_for` is such as "--out". Throws Error if the file is both an output and something else,
  /// or if it is an output that is a source, is named as another format, or could not be written
  /// now.
  void enter(const std::filesystem::path& file, FileUse use, std::string named_for);
  /// Each of these enters an input that is being read. Only an ordinary file counts.
  void enter_source(const Source& source);
  void enter_data(const std::filesystem::path& file);

  /// Every write asks here first. Enters the file if it is new.
  void permit_writing(const std::filesystem::path& file);
  bool is_input(const std::filesystem::path& file) const;

  /// Of the files that this part has read.
  Fingerprints fingerprints() const;

  /// From now on, notes all that is read, from pipes too, so that ranks can compare it.
  void keep_readings() { keeps_readings_ = true; }
  void note_reading(const std::string& name, std::string_view contents);
  Readings readings() const;

 private:
  /// Of those for one file, any that is written or any that is not.
  bool has(const std::filesystem::path& file, bool written) const;

  FileLedger* whole_ = nullptr;
  mutable std::mutex mutex_;
  std::map<std::filesystem::path, std::map<FileUse, std::string>> entries_;  ///< By real path.
  Fingerprints fingerprints_;
  bool keeps_readings_ = false;
  Readings readings_;
};

/// Not so for a folder, a pipe, a device, or a name that leads nowhere.
bool is_ordinary_file(const std::filesystem::path& file);

}  // namespace weft::commands
