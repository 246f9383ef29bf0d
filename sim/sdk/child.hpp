// The user's command, as a process.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weft::sdk {

class Child {
 public:
  /// It gets this process's environment, with `variables` set. Throws Error if it cannot start.
  Child(const std::vector<std::string>& words, const std::map<std::string, std::string>& variables,
        bool prints_to_stderr);

  /// As a shell gives it, once the process has ended.
  std::optional<int> exit_code();
  void signal(int number) const;

 private:
  pid_t pid_ = -1;
  std::optional<int> exit_code_;
};

}  // namespace weft::sdk
