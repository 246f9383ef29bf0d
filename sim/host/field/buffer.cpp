#include "host/field/buffer.hpp"

#include <sys/mman.h>

#include "base/computer.hpp"
#include "base/diagnostic.hpp"

namespace weft::host {
namespace {

constexpr std::size_t huge_page = 2 << 20;

}  // namespace

Buffer::Buffer(std::size_t bytes) {
  if (bytes > huge_page / 16) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
  pages_ = map_pages(bytes);
  if (!pages_) {
    fail(Code{"host-memory"}, {}, "the host has no room for {} MiB more", bytes >> 20);
  }
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace weft::host
