// Memory for large fields, from map_pages(). All but the smallest get whole huge pages.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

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

/// Asks for huge pages within memory that is not yet touched.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// For a field that must be a vector. Faulting in small pages would take as long as several sweeps.
template <class T>
std::vector<T> zeroed_cells(std::size_t count) {
  std::vector<T> cells;
  cells.reserve(count);
  prefer_huge_pages(cells.data(), count * sizeof(T));
  cells.resize(count);
  return cells;
}

}  // namespace weft::host
