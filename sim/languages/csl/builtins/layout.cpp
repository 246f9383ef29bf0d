// The builtins that place code and configure routers.
#include <algorithm>

#include "languages/csl/builtins/builtins.hpp"

namespace weft::csl {
namespace {

Placement& placement_in_layout(const Use& use) {
  if (!use.unit.is_layout || !use.unit.is_comptime)
    use.unit.fail(Code{"csl-layout"}, "`{}` belongs in the `layout` block", use.node.text);
  return use.unit.program.placement;
}

const Grid<Placement::Tile>& rectangle_of(const Use& use) {
  const Grid<Placement::Tile>& tiles = use.unit.program.placement.tiles;
  if (tiles.cells.empty())
    use.unit.fail(Code{"csl-layout"}, "`@set_rectangle` must come before `{}`", use.node.text);
  return tiles;
}

Coord pe_of(const Use& use) {
  const Grid<Placement::Tile>& tiles = rectangle_of(use);
  return {use.integer(0, 0, tiles.width - 1), use.integer(1, 0, tiles.height - 1)};
}

int routable_color(const Use& use, std::size_t argument) {
  const int color = use.handle(argument, use.unit.types.color);
  const int colors = use.unit.program.machine.fabric.colors;
  if (color >= colors)
    use.unit.fail(Code{"csl-range"}, "only the colors below {} have routes, and this is {}", colors,
                  color);
  return color;
}

Value known_record(const Use& use, std::size_t argument) {
  const Scoped comptime(use.unit.is_comptime, true);
  Value record = use.record(argument);
  if (!record.is_known()) use.unit.fail(Code{"csl-comptime"}, "this must be known at compile time");
  return record;
}

Value set_rectangle(const Use& use) {
  Placement& placement = placement_in_layout(use);
  if (!placement.tiles.cells.empty())
    use.unit.fail(Code{"csl-layout"}, "the rectangle has been set already");
  const Program& program = use.unit.program;
  const int width = use.integer(0, 1, program.machine.fabric.width);
  const int height = use.integer(1, 1, program.machine.fabric.height);
  const Coord offset = program.options.fabric_offset;
  if (const std::optional<Coord> size = program.options.fabric_size;
      size && (offset.x > size->x - width || offset.y > size->y - height)) {
    use.unit.fail(Code{"csl-layout"},
                  "a rectangle of {} × {} at the offset {},{} does not fit in --fabric-dims={},{}",
                  width, height, offset.x, offset.y, size->x, size->y);
  }
  placement.tiles = {width, height};
  placement.rectangle_span = use.node.span;
  use.unit.steps_left += max_steps_per_pe * width * height;
  return use.unit.none();
}

Value get_rectangle(const Use& use) {
  Unit& unit = use.unit;
  const Options& options = unit.program.options;
  const Coord size{rectangle_of(use).width, rectangle_of(use).height};
  const auto extent = [&](Coord corner) {
    return make_record(unit, {{"width", unit.word(corner.x)}, {"height", unit.word(corner.y)}});
  };
  return make_record(unit, {{"width", unit.word(size.x)},
                            {"height", unit.word(size.y)},
                            {"fabric", extent(options.fabric_size.value_or(size))},
                            {"offsets", extent(options.fabric_offset)}});
}

Value set_tile_code(const Use& use) {
  Unit& unit = use.unit;
  Placement& placement = placement_in_layout(use);
  const Coord pe = pe_of(use);
  const Module& own = *unit.frame->module;
  if (use.count() == 2) {
    placement.set_code(unit, pe, *own.file, own.params);
  } else {
    const File& file = unit.program.open(use.string(2), use.node.span);
    placement.set_code(unit, pe, file, known_record(use, 3));
  }
  return unit.none();
}

Value set_color_config(const Use& use) {
  Placement& placement = placement_in_layout(use);
  const Coord pe = pe_of(use);
  const int color = routable_color(use, 2);
  placement.set_color(use.unit, pe, color, known_record(use, 3));
  return use.unit.none();
}

Value set_local_color_config(const Use& use) {
  use.require_start();
  const int color = routable_color(use, 0);
  use.unit.resources.colors.push_back(read_color_config(use.unit, color, known_record(use, 1)));
  return use.unit.none();
}

/// Which filters a PE has is not known yet, so this id names the color: see
/// tile_config/filters.csl.
Value get_filter_id(const Use& use) { return use.unit.word(0x100 + routable_color(use, 0)); }

constexpr auto of_layouts = std::to_array<Builtin>({
    {"@set_rectangle", 2, 2, set_rectangle},
    {"@get_rectangle", 0, 0, get_rectangle},
    {"@set_tile_code", 2, 4, set_tile_code},
    {"@set_color_config", 4, 4, set_color_config},
    {"@set_local_color_config", 2, 2, set_local_color_config},
    {"@get_filter_id", 1, 1, get_filter_id},
});

}  // namespace

std::span<const Builtin> layout_builtins() { return of_layouts; }

}  // namespace weft::csl
