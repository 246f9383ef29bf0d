#include "viewer/serve/child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <system_error>
#include <utility>

namespace weft::serve {
namespace {

void cap(int resource, rlim_t most) {
  const rlimit limit{most, most};
  setrlimit(resource, &limit);  // It fails only where the cap is lower already.
}

std::uint64_t address_space_bytes() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception must end the child, not unwind the
// server.
[[noreturn]] void be_child(int output, const Child::Limits& limits,
                           const std::function<std::string()>& work) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  dup2(output, STDOUT_FILENO);
  closefrom(STDERR_FILENO + 1);  // Or it would hold open the server's connections.
  cap(RLIMIT_AS, address_space_bytes() + limits.more_bytes);
  cap(RLIMIT_CPU, limits.processor_time.count());
  cap(RLIMIT_CORE, 0);

  const std::string result = work();
  for (std::string_view left = result; !left.empty();) {
    const ssize_t written = write(STDOUT_FILENO, left.data(), left.size());
    if (written < 0) _exit(1);
    left.remove_prefix(written);
  }
  _exit(0);
}

}  // namespace

Child::Child(const Limits& limits, const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category());
  process_ = fork();
  if (process_ == 0) be_child(ends[1], limits, work);
  const int cause = errno;
  close(ends[1]);
  output_ = ends[0];
  if (process_ > 0) return;
  close(output_);
  throw std::system_error(cause, std::generic_category());
}

Child::~Child() {
  if (output_ >= 0) close(output_);
  if (process_ < 0) return;
  kill(process_, SIGKILL);
  succeeded();
}

int Child::take_output() { return std::exchange(output_, -1); }

bool Child::succeeded() {
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = -1;
  return status == 0;
}

}  // namespace weft::serve
