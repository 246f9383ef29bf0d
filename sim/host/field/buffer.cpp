#include "host/field/buffer.hpp"

#include "base/computer.hpp"
#include "base/diagnostic.hpp"

namespace weft::host {

Buffer::Buffer(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (bytes > huge_page / 16) bytes = (bytes + huge_page - 1) / huge_page * huge_page;
  pages_ = map_pages(bytes);
  if (!pages_) {
    fail(Code{"host-memory"}, {}, "the host has no room for {} MiB more", bytes >> 20);
  }
}

}  // namespace weft::host
