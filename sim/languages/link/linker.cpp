#include "languages/link/linker.hpp"

#include <algorithm>
#include <bit>

#include "image/packet.hpp"
#include "image/verifier.hpp"

namespace weft::linking {
namespace {

void check_extent(const Layout& layout, const MachineSpec& machine) {
  const Rect box = layout.regions.bounds(layout.whole);
  if (box.x < 0 || box.y < 0) {
    fail(Code{"negative-coordinate"}, layout.span,
         "the layout spans {}, but the fabric starts at (0, 0); move it with "
         "`place(… {} {})`",
         to_string(box), std::max(-box.x, 0), std::max(-box.y, 0));
  }
  if (box.x + box.width > machine.fabric.width || box.y + box.height > machine.fabric.height) {
    fail(Code{"fabric-too-large"}, layout.span,
         "the layout needs a fabric of {} × {}, and the largest that {} has is {} × {}",
         box.x + box.width, box.y + box.height, machine.name, machine.fabric.width,
         machine.fabric.height);
  }
}

void check_switch(const RouteMark& mark, const MachineSpec& machine) {
  const int most = std::min(machine.fabric.switch_positions, max_switch_positions);
  if (std::ssize(mark.route->positions) <= most) return;
  fail(Code{"too-many-positions"}, *mark.span,
       "this route has {} switch positions, and a router of {} holds {}",
       mark.route->positions.size(), machine.name, most);
}

ColorSet colors_of_bank(const PacketMark& mark, const MachineSpec& machine) {
  if (mark.bank >= machine.fabric.colors / colors_in_bank) {
    fail(Code{"color-number"}, *mark.span,
         "{} has no bank {}: its {} colors make banks of {}, counted from 0", machine.name,
         mark.bank, machine.fabric.colors, colors_in_bank);
  }
  return ((ColorSet{1} << colors_in_bank) - 1) << (mark.bank * colors_in_bank);
}

void note_rewrites(Image& image) {
  std::vector<Rewrites> of_kernel;
  for (const Kernel& kernel : image.kernels)
    of_kernel.push_back(rewrites_of(kernel, image.machine));
  for (TileKind& kind : image.kinds) {
    if (kind.kernel < 0) continue;
    kind.rewrites = of_kernel[kind.kernel];
    kind.rewrites.routes &= ~kind.packet_colors;
  }
}

void check_combining(const TileKind& kind, const Route& route, const MachineSpec& machine) {
  if (machine.fabric.adder == 0) {
    throw Error(
        error(Code{"no-adder"}, route.span,
              "this route combines wavelets, and the routers of {} cannot: `fabric.adder` is 0",
              machine.name)
            .with_note("to try a machine whose routers can, add `--tune fabric.adder=1`"));
  }
  for (const Route* one : {&route, kind.route(partner(route.color))}) {
    if (one == nullptr || std::ranges::none_of(one->positions, &Rule::swap)) continue;
    fail(Code{"bad-route"}, one->span,
         "a router cannot swap a color that it combines, as it does by {}", to_string(route));
  }
  if (has_color(kind.rewrites.routes, route.color)) {
    fail(Code{"bad-route"}, route.span,
         "the kernel on these PEs may write the route of this color, and the "
         "registers have no way to say `combine`");
  }
}

/// A color that only packets or a kernel's own routes use is called by its number.
void name_free_colors(Image& image) {
  ColorSet used = 0;
  for (const TileKind& kind : image.kinds) used |= kind.free_colors();
  for (int color = 0; std::string & name : image.color_names) {
    if (name.empty() && has_color(used, static_cast<Color>(color))) name = std::to_string(color);
    ++color;
  }
}

Budget largest_budget(const Image& image) {
  Budget most;
  for (const TileKind& kind : image.kinds)
    most.colors = std::max(
        most.colors, static_cast<int>(kind.routes.size()) + std::popcount(kind.packet_colors));
  for (const Kernel& kernel : image.kernels) {
    for (const auto part : {&Budget::input_queues, &Budget::output_queues, &Budget::microthreads,
                            &Budget::memory_words})
      most.*part = std::max(most.*part, kernel.budget.*part);
  }
  return most;
}

}  // namespace

void complete(Image& image) {
  note_rewrites(image);
  for (const TileKind& kind : image.kinds) {
    for (const Route& route : kind.routes) {
      if (route.combine) check_combining(kind, route, image.machine);
    }
  }
  name_free_colors(image);
  image.budget = largest_budget(image);

  refuse_routing_loops(image);
  verify(image);
}

Image link(const Layout& layout, KernelProvider& kernels, const MachineSpec& machine) {
  check_extent(layout, machine);
  ColorUses uses;
  std::vector<std::uint32_t> code_marks;
  ColorSet banks = 0;
  const std::vector<Mark> marks = layout.regions.marks_in(layout.whole);
  for (const auto [kind, index] : marks) {
    if (kind == Mark::Kind::route) {
      const RouteMark& mark = layout.routes[index];
      check_switch(mark, machine);
      Span& swap = uses[mark.color];
      if (!swap && mark.route->has_swap()) swap = *mark.span;
    } else if (kind == Mark::Kind::code) {
      code_marks.push_back(index);
      for (const ColorId color : kernels.colors_of(index)) uses.try_emplace(color);
    } else if (kind == Mark::Kind::terminal) {
      uses.try_emplace(layout.terminals[index].color);
    } else if (kind == Mark::Kind::packets) {
      banks |= colors_of_bank(layout.packets[index], machine);
    }
  }
  const ColorNumbers colors = layout.colors.number(uses, banks, machine);
  CompiledCode code = kernels.compile(code_marks);

  Image image{.machine = machine,
              .color_names = colors.names,
              .bank_colors = colors.of_banks,
              .diagnostics = code.diagnostics};
  place(layout, marks, colors, code, image);
  image.kernels = std::move(code.kernels);
  complete(image);
  for (const Diagnostic& found : find_loose_ends(image)) image.diagnostics.push_back(found);
  for (const Diagnostic& found : find_beyond_hardware(image, colors))
    image.diagnostics.push_back(found);
  return image;
}

}  // namespace weft::linking
