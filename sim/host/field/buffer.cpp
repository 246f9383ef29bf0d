#include "host/field/buffer.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include "base/diagnostic.hpp"

namespace weft::host {

Buffer::Buffer(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (bytes > huge_page / 16) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    fail(Code{"host-memory"}, {}, fmt::format("the host has no room for {} MiB more", bytes >> 20));
  }
  madvise(pages, bytes, MADV_HUGEPAGE);  // Only advice: small pages work too.
  pages_ = {pages, Unmap{bytes}};
}

void Buffer::Unmap::operator()(void* pages) const { munmap(pages, bytes); }

}  // namespace weft::host
