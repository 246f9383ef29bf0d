#include "sdk/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/text/excerpt.hpp"

namespace weft::sdk {
namespace {

[[noreturn]] void fail_to_start(const std::string& program, int cause) {
  Diagnostic refusal = error(Code{"sdk-command"}, {}, "cannot run {}: {}", backquoted(program),
                             std::strerror(cause));
  std::error_code problem;
  if (std::filesystem::is_regular_file(program, problem)) {
    refusal.notes.push_back({fmt::format("try `weft sdk {} {}`",
                                         program.ends_with(".py")    ? "cs_python"
                                         : program.ends_with(".csl") ? "cslc"
                                                                     : "bash",
                                         program)});
  }
  throw Error(std::move(refusal));
}

}  // namespace

/// No other thread has been started yet, so the copy of this process may allocate. It looks for the
/// program on its new PATH, which posix_spawnp() would not.
Child::Child(const std::vector<std::string>& words,
             const std::map<std::string, std::string>& variables, bool prints_to_stderr) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  std::array<int, 2> report{};  // It closes unwritten if the program starts.
  if (::pipe2(report.data(), O_CLOEXEC) != 0) fail_to_start(words.front(), errno);
  pid_ = ::fork();
  int cause = errno;
  if (pid_ == 0) {
    for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
    if (prints_to_stderr) ::dup2(STDERR_FILENO, STDOUT_FILENO);
    for (const int ignored_here : {SIGPIPE, SIGXFSZ}) std::signal(ignored_here, SIG_DFL);
    ::execvp(arguments.front(), arguments.data());
    cause = errno;
    std::_Exit(::write(report[1], &cause, sizeof cause) > 0 ? 127 : 126);
  }
  ::close(report[1]);
  const bool has_failed = pid_ < 0 || ::read(report[0], &cause, sizeof cause) > 0;
  ::close(report[0]);
  if (!has_failed) return;
  if (pid_ > 0) ::waitpid(pid_, nullptr, 0);
  fail_to_start(words.front(), cause);
}

std::optional<int> Child::exit_code() {
  constexpr int by_signal = 128;
  int status = 0;
  if (!exit_code_ && ::waitpid(pid_, &status, WNOHANG) != 0)
    exit_code_ = WIFSIGNALED(status) ? by_signal + WTERMSIG(status) : WEXITSTATUS(status);
  return exit_code_;
}

void Child::signal(int number) const {
  if (!exit_code_) ::kill(pid_, number);
}

}  // namespace weft::sdk
