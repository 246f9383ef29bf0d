// Memory for large fields: zeroed, on huge pages where the system allows, and not yet touched, so
// that each page lands beside the thread that first writes it.
#pragma once

#include <cstddef>
#include <memory>

namespace weft::host {

class Buffer {
 public:
  Buffer() = default;
  /// Throws an Error if the system has no such room.
  explicit Buffer(std::size_t bytes);

  template <class T>
  T* as() const {
    return static_cast<T*>(pages_.get());
  }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(void* pages) const;
  };
  std::unique_ptr<void, Unmap> pages_{nullptr, Unmap{0}};
};

}  // namespace weft::host
