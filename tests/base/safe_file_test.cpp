#include "base/safe_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "base/input.hpp"
#include "base/support.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) { return read_file(path, 1000); }

fs::path path_of(int descriptor) { return "/dev/fd/" + std::to_string(descriptor); }

TEST(SafeFile, KeepsTheModeAndTheLink) {
  const ScratchFolder folder;
  const fs::path file = folder.write("file", "old");
  fs::permissions(file, fs::perms{0640});
  fs::create_symlink("file", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(contents(file), "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms{0640});
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(folder.entries(), 2);
}

TEST(SafeFile, CreatesWhatADanglingLinkNames) {
  const ScratchFolder folder;
  fs::create_symlink("file", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(contents(folder / "file"), "new");
}

TEST(SafeFile, LeavesTheOldFileWhenRoomRunsOut) {
  const ScratchFolder folder;
  const fs::path file = folder.write("file", "old");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{.rlim_cur = 4, .rlim_max = before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string refusal = refusal_of([&] { write_file(file, "too long"); });
  setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_THAT(refusal, testing::HasSubstr("error[cannot-write]"));
  EXPECT_EQ(contents(file), "old");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(SafeFile, WritesThroughAFifo) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder / "fifo").c_str(), 0600), 0);
  check_writable(folder / "fifo");  // Must not wait for a reader.
  const std::jthread writer([&] { write_file(folder / "fifo", "through"); });
  EXPECT_EQ(contents(folder / "fifo"), "through");
  EXPECT_TRUE(fs::is_fifo(folder / "fifo"));
}

TEST(SafeFile, AppendsToARedirectedStream) {
  const ScratchFolder folder;
  const int log = open(folder.write("log", "first ").c_str(), O_WRONLY | O_APPEND);
  write_file(path_of(log), "second");
  close(log);
  EXPECT_EQ(contents(folder / "log"), "first second");
}

TEST(SafeFile, ReportsAClosedPipe) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  close(ends[0]);
  EXPECT_REFUSED(write_file(path_of(ends[1]), "lost"), "Broken pipe");
  close(ends[1]);
}

TEST(SafeFile, ChecksEarlyAndChangesNothing) {
  const ScratchFolder folder;
  const fs::path file = folder.write("file", "old");
  fs::create_symlink("circle", folder / "circle");
  check_writable(file);
  check_writable(folder / "new");
  EXPECT_REFUSED(check_writable(folder / "absent/new"), "there is no folder");
  EXPECT_REFUSED(check_writable(folder / ""), "it is a folder");
  EXPECT_REFUSED(check_writable(file / "new"), "Not a directory");
  EXPECT_REFUSED(check_writable(folder / "circle"), "symbolic links");
  EXPECT_REFUSED(check_writable(""), "the name is empty");
  EXPECT_EQ(contents(file), "old");
  EXPECT_EQ(folder.entries(), 2);
}

TEST(SafeFile, FindsEarlyThatASocketCannotBeOpened) {
  const ScratchFolder folder;
  ASSERT_EQ(mknod((folder / "socket").c_str(), S_IFSOCK | 0600, 0), 0);
  EXPECT_REFUSED(check_writable(folder / "socket"), "it is a socket");
}

TEST(SafeFile, BlamesTheFolderOfAFileThatIsItselfWritable) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anywhere";
  const ScratchFolder folder;
  const fs::path file = folder.write("locked/file", "old");
  fs::permissions(file.parent_path(), fs::perms{0500});
  EXPECT_REFUSED(check_writable(file), "locked` is not writable");
  fs::permissions(file.parent_path(), fs::perms{0700});
}

TEST(StagedFiles, ReplaceNothingIfAPipeAmongThemIsClosed) {
  const ScratchFolder folder;
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  close(ends[0]);
  {
    StagedFiles files;
    files.stage(folder.write("file", "old"), "new");
    files.stage(path_of(ends[1]), "lost");
    EXPECT_REFUSED(files.commit(), "Broken pipe");
  }
  close(ends[1]);
  EXPECT_EQ(contents(folder / "file"), "old");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(StagedFiles, AppearTogetherOrNotAtAll) {
  const ScratchFolder folder;
  {
    StagedFiles abandoned;
    abandoned.stage(folder / "a", "1");
    EXPECT_REFUSED(abandoned.stage(folder / "./a", "2"), "named for two outputs");
  }
  EXPECT_EQ(folder.entries(), 0);

  StagedFiles files;
  files.stage(folder / "a", "1");
  files.stage(folder / "b", "2");
  EXPECT_FALSE(fs::exists(folder / "a"));
  files.commit();
  EXPECT_EQ(contents(folder / "a") + contents(folder / "b"), "12");
}

}  // namespace
}  // namespace weft
