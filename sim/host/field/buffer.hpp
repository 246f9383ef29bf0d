// Memory for large fields, from map_pages(). All but the smallest get whole huge pages.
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
  std::shared_ptr<void> pages_;
};

}  // namespace weft::host
