#include "languages/csl/layout/assembly.hpp"

#include <algorithm>

#include "languages/csl/layout/fingerprint.hpp"
#include "languages/csl/lower/kernel.hpp"

namespace weft::csl {
namespace {

/// The kinds of tile, as the codes and the sets of colors give rise to them.
class Assembly {
 public:
  Assembly(Program& program, Image& image) : placement_(program.placement), image_(image) {
    for (const TileCode& code : placement_.codes) {
      TileProgram tile = compile_tile(program, code);
      compiled_.push_back({number_of(std::move(tile.kernel)), std::move(tile.colors)});
    }
  }

  std::uint32_t kind_at(Coord pe) {
    const Placement::Tile tile = placement_.tiles[pe];
    const auto [entry, is_new] = kind_of_.try_emplace(tile);
    if (!is_new) return entry->second;
    TileKind kind = kind_for(tile, pe);
    const auto [same, is_first] = numbers_.try_emplace(fingerprint_of(kind), image_.kinds.size());
    if (is_first) image_.kinds.push_back(std::move(kind));
    return entry->second = same->second;
  }

 private:
  struct Compiled {
    int kernel = 0;
    std::vector<ColorConfig> colors;
  };

  /// Adds it to the Image, unless its equal is there. A fingerprint is as large as its kernel, so
  /// it is kept only once a second kernel has had its hash.
  int number_of(Kernel kernel) {
    const std::string print = fingerprint_of(kernel);
    const std::size_t hash = std::hash<std::string>{}(print);
    for (auto [entry, end] = kernels_.equal_range(hash); entry != end; ++entry) {
      auto& [number, its_print] = entry->second;
      if (its_print.empty()) its_print = fingerprint_of(image_.kernels[number]);
      if (its_print == print) return number;
    }
    const auto number = static_cast<int>(image_.kernels.size());
    kernels_.emplace(hash, std::pair(number, std::string()));
    image_.kernels.push_back(std::move(kernel));
    return number;
  }

  TileKind kind_for(Placement::Tile tile, Coord pe) const {
    std::map<Color, const ColorConfig*> by_color;
    const auto add = [&](const ColorConfig& config) {
      const auto [first, is_new] = by_color.try_emplace(config.route.color, &config);
      if (!is_new) check_unconfigured(*first->second, config, pe);
    };
    for (const std::uint32_t config : placement_.color_sets[tile.colors])
      add(placement_.configs[config]);
    std::ranges::for_each(compiled_[tile.code].colors, add);

    TileKind kind{.kernel = compiled_[tile.code].kernel,
                  .code_span = placement_.codes[tile.code].span};
    for (const auto& [color, config] : by_color) {
      kind.routes.push_back(config->route);
      if (config->filter) kind.filters.push_back({color, *config->filter});
    }
    for (int color = 0; color < image_.machine.fabric.colors; ++color)
      kind.socket_colors.push_back(static_cast<Color>(color));
    return kind;
  }

  const Placement& placement_;
  Image& image_;
  std::vector<Compiled> compiled_;
  std::unordered_multimap<std::size_t, std::pair<int, std::string>> kernels_;
  std::map<Placement::Tile, std::uint32_t> kind_of_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
};

void name_colors(Image& image) {
  image.color_names.resize(image.machine.fabric.colors);
  for (const TileKind& kind : image.kinds) {
    for (const Route& route : kind.routes)
      image.color_names[number(route.color)] = std::to_string(number(route.color));
  }
  for (const Kernel& kernel : image.kernels) {
    for (std::size_t color = 0; color < kernel.sockets.size(); ++color) {
      const Socket& socket = kernel.sockets[color];
      if (socket.input || socket.output) image.color_names[color] = socket.name;
    }
  }
}

}  // namespace

Image assemble(Program& program) {
  const Grid<Placement::Tile>& tiles = program.placement.tiles;
  Image image{
      .machine = program.machine, .kinds = {TileKind{}}, .kind_of = {tiles.width, tiles.height}};
  image.by_compass = true;
  Assembly assembly(program, image);
  for_each_coord(tiles, [&](Coord pe) { image.kind_of[pe] = assembly.kind_at(pe); });
  name_colors(image);
  return image;
}

}  // namespace weft::csl
