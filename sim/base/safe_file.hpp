// Writing files whole or not at all. A file is written beside its place and renamed into it, so it
// keeps its mode, and a symbolic link stays a link. What cannot be replaced (/dev/stdout,
// /dev/null, a FIFO) is written to directly. Every failure, a full disk and a closed pipe among
// them, throws Error with the code `cannot-write`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Throws unless the file could be written now. Changes nothing: call it before a long run.
void check_writable(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// One name for every spelling of a file and every symbolic link to it, even if it is yet to be
/// made.
std::filesystem::path real_path(const std::filesystem::path& path);

/// While it lives, check_writable() and other claims refuse the file, in every process of this
/// computer. It is for a file that is written again and again.
///
/// Each writing puts a new file in the old one's place, so a lock on the file would not last, and a
/// lock file would outlast a kill. The claim is a lock on one byte of the folder instead, at an
/// offset that stands for the file's name. The system drops it when the process ends.
class FileClaim {
 public:
  explicit FileClaim(const std::filesystem::path& path);
  FileClaim(const FileClaim&) = delete;
  FileClaim& operator=(const FileClaim&) = delete;
  ~FileClaim();

 private:
  int folder_ = -1;
};

/// Files that belong together: none takes its place until all have been written.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles();  ///< Discards what was not committed.

  /// Also throws if an ordinary file is staged twice, since one of the two would be lost.
  void stage(const std::filesystem::path& path, std::string_view bytes);
  void commit();

 private:
  struct Replacement {
    std::filesystem::path temporary;
    std::filesystem::path target;
  };
  struct DirectWrite {
    std::filesystem::path target;
    std::string bytes;
  };

  std::vector<Replacement> replacements_;
  std::vector<DirectWrite> direct_writes_;
};

}  // namespace weft
