#include "fabric/plan/tallies.hpp"

#include <map>

namespace weft::fabric {

Tallies::Tallies(const Image& image) {
  std::map<std::pair<int, std::vector<Color>>, std::uint32_t> firsts;
  for (const TileKind& kind : image.kinds) {
    std::uint32_t& first = first_of_kind.emplace_back();
    if (kind.kernel < 0) continue;
    const Kernel& kernel = image.kernels[kind.kernel];
    std::vector<Color> sent;
    for (std::size_t socket = 0; socket < kernel.sockets.size(); ++socket) {
      if (kernel.sockets[socket].output) sent.push_back(kind.socket_colors[socket]);
    }
    const auto [entry, is_new] = firsts.try_emplace({kind.kernel, std::move(sent)}, size);
    first = entry->second;
    if (!is_new) continue;
    blocks.push_back(&kind);
    for (const Instruction& instruction : kernel.code) size += tallies_of(instruction);
  }
}

}  // namespace weft::fabric
