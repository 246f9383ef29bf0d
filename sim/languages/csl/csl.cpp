// Runs the layout, compiles a kernel for each distinct file and params, and makes the Image.
#include "languages/csl/csl.hpp"

#include <algorithm>

#include "base/text/read_number.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/lower/kernel.hpp"
#include "languages/link/linker.hpp"

namespace weft::csl {
namespace {

Value value_of_option(Unit& unit, const std::string& name, const std::string& text) {
  if (text == "true" || text == "false") return unit.truth(text == "true");
  const char* end = text.data() + text.size();
  const bool is_hex = text.starts_with("0x");
  std::int64_t whole = 0;
  const auto integer = read_number(text.data() + (is_hex ? 2 : 0), end, whole, is_hex ? 16 : 10);
  if (integer.ptr == end && integer.ec == std::errc{}) return unit.number(whole);
  double real = 0;
  const auto fraction = read_number(text.data(), end, real);
  if (fraction.ptr == end && fraction.ec == std::errc{}) return {unit.types.comptime_float, real};
  fail(Code{"csl-param"}, {}, "the value of `{}` must be a number, not `{}`", name, text);
}

Value params_of(Unit& unit, const Options& options) {
  std::map<std::string, std::string> all = options.params;
  all.insert(options.colors.begin(), options.colors.end());
  std::vector<std::pair<std::string, Value>> fields;
  for (const auto& [name, text] : all) fields.emplace_back(name, value_of_option(unit, name, text));
  return make_record(unit, std::move(fields));
}

void run_layout(Unit& unit, const File& file) {
  const auto& nodes = file.declarations;
  const auto block = std::ranges::find(nodes, Node::Kind::layout, &Node::kind);
  if (block == nodes.end())
    fail(Code{"csl-layout"}, {file.source},
         "this file has no `layout` block to say which PEs run what");
  if (const auto other = std::ranges::find(block + 1, nodes.end(), Node::Kind::layout, &Node::kind);
      other != nodes.end())
    fail(Code{"csl-layout"}, other->span, "a file has only one `layout` block");
  unit.is_layout = true;
  unit.at = &*block;
  Frame top{&import_module(unit, file, params_of(unit, unit.program.options), {})};
  const Scoped within(unit.frame, &top);
  evaluate(unit, (*block)[0]);

  const Placement& placement = unit.program.placement;
  if (placement.tiles.cells.empty())
    unit.fail(Code{"csl-layout"}, "the layout never calls `@set_rectangle`");
  for_each_coord(placement.tiles, [&](Coord pe) {
    if (placement.tiles[pe].code != Placement::no_code) return;
    fail(Code{"csl-layout"}, placement.rectangle_span,
         "PE ({}, {}) of this rectangle has no code; `@set_tile_code` gives it some", pe.x, pe.y);
  });
  // A file that no PE runs may still check its params in a `comptime` block.
  if (std::ranges::count(placement.codes, &file, &TileCode::file) == 0) start_modules(unit);
}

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
    const auto [same, is_first] = numbers_.try_emplace(key_of(kind), image_.kinds.size());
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

  static std::string key_of(const TileKind& kind) {
    std::string key = std::to_string(kind.kernel);
    for (const Route& route : kind.routes) {
      key += fmt::format(";{} {} {} {} {}", number(route.color), route.start, route.ring,
                         static_cast<int>(route.pop), route.torn_down);
      for (const Rule& rule : route.positions) {
        key += fmt::format(",{} {} {} {} {}", rule.inputs.bits, rule.outputs.bits, rule.swap,
                           rule.inherits_inputs, rule.inherits_outputs);
      }
    }
    for (const auto& [color, it] : kind.filters) {
      key += fmt::format("/{} {} {} {} {} {} {} {} {}", number(color), it.limit, it.last_kept,
                         it.start, static_cast<int>(it.kind), it.second_limit.value_or(-1),
                         it.counts_data, it.counts_control, it.keeps_only_control);
    }
    return key;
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

Image compile(const Source& layout, const Options& options, const SourceSearch& search,
              const MachineSpec& machine) {
  Program program(options, search, machine);
  Unit unit(program);  // Its modules last, since params may hold their functions.
  run_layout(unit, program.parsed(layout));

  const Grid<Placement::Tile>& tiles = program.placement.tiles;
  Image image{.machine = machine, .kinds = {TileKind{}}, .kind_of = {tiles.width, tiles.height}};
  image.by_compass = true;
  Assembly assembly(program, image);
  for_each_coord(tiles, [&](Coord pe) { image.kind_of[pe] = assembly.kind_at(pe); });
  name_colors(image);
  image.diagnostics = std::move(program.warnings);
  image.layout_prints = std::move(program.prints);
  linking::complete(image);
  return image;
}

}  // namespace weft::csl
