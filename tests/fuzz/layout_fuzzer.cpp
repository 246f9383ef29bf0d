// Links a layout.
#include "fuzz/bundle.hpp"
#include "fuzz/fuzzing.hpp"

namespace weft::fuzz {
namespace {

void link(std::string_view text) {
  const Image image = link_bundle(text);
  check(image.diagnostics);
  for (const std::uint32_t kind : image.kind_of.cells) {
    const TileKind& tile = image.kinds.at(kind);
    require(tile.kernel < 0 ||
                tile.socket_colors.size() == image.kernels.at(tile.kernel).sockets.size(),
            "every socket has a color");
  }
}

}  // namespace
}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return weft::fuzz::attempt(weft::fuzz::link, data, size);
}
