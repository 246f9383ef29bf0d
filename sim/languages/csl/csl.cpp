// Runs the layout, and has the Image made of what it has placed.
#include "languages/csl/csl.hpp"

#include <algorithm>

#include "base/text/read_number.hpp"
#include "languages/csl/evaluate/evaluate.hpp"
#include "languages/csl/layout/assembly.hpp"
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

}  // namespace

Image compile(const Source& layout, const Options& options, const SourceSearch& search,
              const MachineSpec& machine) {
  Program program(layout, options, search, machine);
  Unit unit(program);  // Its modules last, since params may hold their functions.
  run_layout(unit, program.parsed(layout));

  Image image = assemble(program);
  image.diagnostics = std::move(program.warnings);
  image.layout_prints = std::move(program.prints);
  linking::complete(image);
  return image;
}

}  // namespace weft::csl
