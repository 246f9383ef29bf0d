// Work in a process of its own, which can be capped in memory and ended at any moment.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace weft::serve {

class Child {
 public:
  struct Limits {
    std::uint64_t more_bytes = 0;  ///< Of address space, beyond what the parent has.
    std::chrono::seconds processor_time{};
  };

  /// Starts `work`, which must start no threads. Throws std::system_error if it cannot.
  Child(const Limits& limits, const std::function<std::string()>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Ends the process, if it is still there.
  ~Child();

  /// The pipe through which the work's result comes. Whoever takes it must close it.
  int take_output();

  /// Waits for the process. Returns whether it gave its whole result.
  bool succeeded();

 private:
  pid_t process_ = -1;
  int output_ = -1;
};

}  // namespace weft::serve
