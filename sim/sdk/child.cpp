#include "sdk/child.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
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

/// Returns 0, or else the cause of its failure.
int spawn(pid_t& pid, std::vector<std::string> words, bool prints_to_stderr) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  if (prints_to_stderr) ::posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);

  sigset_t ignored_here;
  ::sigemptyset(&ignored_here);
  for (const int number : {SIGPIPE, SIGXFSZ}) ::sigaddset(&ignored_here, number);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int cause =
      ::posix_spawnp(&pid, arguments.front(), &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return cause;
}

}  // namespace

Child::Child(std::vector<std::string> words, const std::map<std::string, std::string>& variables,
             bool prints_to_stderr) {
  for (const auto& [name, value] : variables) ::setenv(name.c_str(), value.c_str(), 1);
  int cause = spawn(pid_, words, prints_to_stderr);
  if (cause == ENOEXEC) {  // A shell takes a script that has no `#!` line for one of its own.
    words.insert(words.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
    cause = spawn(pid_, words, prints_to_stderr);
  }
  if (cause != 0) fail_to_start(words.front(), cause);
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
