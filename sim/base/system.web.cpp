// The part of computer.hpp that the engine needs, in a browser's worker.
#include <emscripten/heap.h>

#include <cstdlib>
#include <cstring>

#include "base/computer.hpp"

namespace weft {

int usable_cores() { return 1; }

std::uint64_t usable_memory() { return emscripten_get_heap_max(); }

std::shared_ptr<void> map_pages(std::size_t bytes) {
  constexpr std::size_t page_bytes = 4096;
  void* pages = nullptr;
  if (posix_memalign(&pages, page_bytes, bytes) != 0) return nullptr;
  return {std::memset(pages, 0, bytes), std::free};
}

void release_freed_memory() {}  // The memory of WebAssembly never shrinks.

}  // namespace weft
