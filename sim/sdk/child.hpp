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
  /// Sets `variables` in this process too, so that the program is looked for on the new PATH. No
  /// other thread may be running. Throws Error if it cannot start.
  Child(std::vector<std::string> words, const std::map<std::string, std::string>& variables,
        bool prints_to_stderr);

  /// As a shell gives it, once the process has ended.
  std::optional<int> exit_code();
  void signal(int number) const;

 private:
  pid_t pid_ = -1;
  std::optional<int> exit_code_;
};

}  // namespace weft::sdk
