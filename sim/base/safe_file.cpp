#include "base/safe_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <optional>
#include <tuple>
#include <utility>

#include "base/diagnostic.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, std::string_view reason) {
  fail(Code{"cannot-write"}, {}, "cannot write `{}`: {}", path.string(), reason);
}

/// Throws, with the system's reason, unless a call succeeded.
void require(bool succeeded, const fs::path& path) {
  if (!succeeded) cannot_write(path, std::generic_category().message(errno));
}

/// Where the bytes for a path really go.
struct Destination {
  fs::path file;                  ///< With every symbolic link followed.
  std::optional<int> descriptor;  ///< For /dev/stdout and its kin, which are open already.
  bool replaceable = false;       ///< An ordinary file, or none yet.
};

Destination follow_links(const fs::path& path) {
  std::error_code problem;
  const fs::path descriptors = fs::canonical("/proc/self/fd", problem);
  for (fs::path file = fs::absolute(path, problem);;) {
    const fs::path folder = fs::canonical(file.parent_path(), problem);
    if (problem)
      cannot_write(path, fmt::format("there is no folder `{}`", file.parent_path().string()));
    file = folder / file.filename();
    if (!fs::is_symlink(file, problem)) return {file};
    if (folder == descriptors) return {file, std::stoi(file.filename())};
    file = folder / fs::read_symlink(file, problem);
    if (problem) cannot_write(path, problem.message());
  }
}

Destination find_destination(const fs::path& path) {
  if (path.empty()) cannot_write(path, "the name is empty");
  struct stat status {};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  require(exists || errno == ENOENT, path);  // This also catches a circle of links.
  if (exists && S_ISDIR(status.st_mode)) cannot_write(path, "it is a folder");

  Destination destination = follow_links(path);
  if (destination.descriptor) {
    const bool read_only = (::fcntl(*destination.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    if (read_only) cannot_write(path, "it is open for reading only");
  } else {
    if (exists && S_ISSOCK(status.st_mode)) cannot_write(path, "it is a socket");
    require(!exists || ::access(path.c_str(), W_OK) == 0, path);
    destination.replaceable = !exists || S_ISREG(status.st_mode);
  }
  return destination;
}

/// While it lives, a closed pipe or a limit on file size fails a write, and does not end the
/// process.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    sigaddset(&held_, SIGPIPE);
    sigaddset(&held_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() {
    const timespec no_wait{};
    while (sigtimedwait(&held_, nullptr, &no_wait) > 0) continue;
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

/// An open file. Its failures name `path`, which is what the user asked for.
class Output {
 public:
  Output(int descriptor, const fs::path& path) : descriptor_(descriptor), path_(path) {
    require(descriptor_ >= 0, path_);
  }
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output() { ::close(descriptor_); }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
      if (count >= 0) {
        bytes.remove_prefix(count);
      } else {
        require(errno == EINTR || errno == EAGAIN, path_);
        pollfd room{.fd = descriptor_, .events = POLLOUT};
        ::poll(&room, 1, -1);
      }
    }
  }

  /// Some file systems tell of a full disk only now.
  void flush() const { require(::fsync(descriptor_) == 0 || errno == EINVAL, path_); }

  /// As far as the user's rights and the file system allow.
  void copy_owner_and_mode(const fs::path& original) const {
    struct stat status {};
    if (::stat(original.c_str(), &status) != 0) return;
    std::ignore = ::fchown(descriptor_, status.st_uid, status.st_gid);
    ::fchmod(descriptor_, status.st_mode & 0777);
  }

 private:
  int descriptor_;
  const fs::path& path_;
};

/// Writes a new file beside `target`, fit to take its place, and returns its name.
fs::path write_beside(const fs::path& target, std::string_view bytes, const fs::path& path) {
  static std::atomic<unsigned> serial;
  fs::path temporary;
  int descriptor = -1;
  do {
    temporary = target.parent_path() / fmt::format(".weft-{}-{}.tmp", ::getpid(), serial++);
    descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0 && errno == EACCES)
    cannot_write(path,
                 fmt::format("the folder `{}` is not writable", target.parent_path().string()));

  const Output output(descriptor, path);
  try {
    const HeldSignals held;
    output.copy_owner_and_mode(target);
    output.write(bytes);
    output.flush();
  } catch (const Error&) {
    ::unlink(temporary.c_str());
    throw;
  }
  return temporary;
}

void write_directly(const fs::path& path, std::string_view bytes) {
  const HeldSignals held;
  const std::optional<int> open_already = find_destination(path).descriptor;
  if (open_already) std::fflush(nullptr);  // What was printed earlier comes first.
  Output(open_already ? ::dup(*open_already) : ::open(path.c_str(), O_WRONLY | O_CLOEXEC), path)
      .write(bytes);
}

/// Opens the file's folder, and throws if the file is claimed. A folder can bear only shared locks,
/// so a claimant takes its own first and then looks for another: two can never both succeed.
int open_unclaimed(const fs::path& file, const fs::path& path, bool claim) {
  const int folder = ::open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  struct flock lock {};
  lock.l_type = F_RDLCK;
  lock.l_start = static_cast<off_t>(std::hash<std::string>{}(file.filename()) >> 2);
  lock.l_len = 1;
  if (claim) ::fcntl(folder, F_OFD_SETLK, &lock);
  lock.l_type = F_WRLCK;
  if (::fcntl(folder, F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) return folder;
  ::close(folder);
  cannot_write(path, "a sweep that is still running saves its rows there");
}

}  // namespace

void check_writable(const fs::path& path) {
  const Destination destination = find_destination(path);
  if (!destination.replaceable) return;
  ::close(open_unclaimed(destination.file, path, false));
  // One byte, so that a disk that is full already is found too.
  ::unlink(write_beside(destination.file, "\n", path).c_str());
}

fs::path real_path(const fs::path& path) {
  std::error_code problem;
  const bool leads_nowhere =
      fs::is_symlink(path, problem) && fs::status(path, problem).type() == fs::file_type::not_found;
  if (leads_nowhere) return real_path(path.parent_path() / fs::read_symlink(path, problem));
  return fs::weakly_canonical(fs::absolute(path, problem), problem);
}

FileClaim::FileClaim(const fs::path& path) {
  check_writable(path);
  const Destination destination = find_destination(path);
  if (destination.replaceable) folder_ = open_unclaimed(destination.file, path, true);
}

FileClaim::~FileClaim() { ::close(folder_); }

void write_file(const fs::path& path, std::string_view bytes) {
  StagedFiles files;
  files.stage(path, bytes);
  files.commit();
}

StagedFiles::~StagedFiles() {
  for (const Replacement& replacement : replacements_) ::unlink(replacement.temporary.c_str());
}

void StagedFiles::stage(const fs::path& path, std::string_view bytes) {
  const Destination destination = find_destination(path);
  if (!destination.replaceable) {
    direct_writes_.push_back({path, std::string(bytes)});
    return;
  }
  for (const Replacement& other : replacements_) {
    if (other.target == destination.file) cannot_write(path, "it is named for two outputs");
  }
  replacements_.push_back({write_beside(destination.file, bytes, path), destination.file});
}

void StagedFiles::commit() {
  for (const auto& [target, bytes] : std::exchange(direct_writes_, {}))
    write_directly(target, bytes);
  for (const auto& [temporary, target] : replacements_) {
    require(::rename(temporary.c_str(), target.c_str()) == 0, target);
  }
  replacements_.clear();
}

}  // namespace weft
