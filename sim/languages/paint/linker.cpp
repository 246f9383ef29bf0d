#include "languages/paint/linker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "languages/paint/checks.hpp"
#include "languages/paint/evaluator.hpp"
#include "languages/paint/kernel_set.hpp"
#include "languages/paint/kind_table.hpp"
#include "languages/paint/parser.hpp"
#include "languages/paint/placement.hpp"
#include "languages/paint/usage.hpp"

namespace weft::linker {
namespace {

void check_extent(const Layout& layout, const MachineSpec& machine) {
  const Rect box = layout.regions.bounds(layout.whole);
  if (box.x < 0 || box.y < 0) {
    fail(Code{"negative-coordinate"}, layout.span,
         fmt::format("the layout spans {}, but the fabric starts at (0, 0); move it with "
                     "`place(… {} {})`",
                     to_string(box), std::max(-box.x, 0), std::max(-box.y, 0)));
  }
  if (box.x + box.width > machine.fabric.width || box.y + box.height > machine.fabric.height) {
    fail(Code{"fabric-too-large"}, layout.span,
         fmt::format("the layout needs a fabric of {} × {}, and the largest that {} has is {} × {}",
                     box.x + box.width, box.y + box.height, machine.name, machine.fabric.width,
                     machine.fabric.height));
  }
}

void check_switch(const PaintMark& paint, const MachineSpec& machine) {
  const int most = std::min(machine.fabric.switch_positions, max_switch_positions);
  if (std::ssize(paint.route->positions) <= most) return;
  fail(Code{"too-many-positions"}, paint.call->span,
       fmt::format("this route has {} switch positions, and a router of {} holds {}",
                   paint.route->positions.size(), machine.name, most));
}

ColorUses colors_used(std::span<const Mark> marks, const Layout& layout) {
  ColorUses uses;
  for (const auto [kind, index] : marks) {
    if (kind == Mark::Kind::paint) {
      const PaintMark& paint = layout.paints[index];
      Span& swap = uses[paint.color];
      if (!swap && paint.route->has_swap()) swap = paint.call->span;
    } else if (kind == Mark::Kind::code) {
      for (const Binding& binding : layout.bindings_of(layout.codes[index])) {
        if (const auto* color = std::get_if<ColorId>(&binding.value)) uses.try_emplace(*color);
      }
    }
  }
  return uses;
}

Budget largest_budget(const Image& image) {
  Budget most;
  for (const TileKind& kind : image.kinds)
    most.colors = std::max(most.colors, static_cast<int>(kind.routes.size()));
  for (const Kernel& kernel : image.kernels) {
    for (const auto part : {&Budget::input_queues, &Budget::output_queues, &Budget::microthreads,
                            &Budget::memory_words})
      most.*part = std::max(most.*part, kernel.budget.*part);
  }
  return most;
}

/// Runs a step that reads the layout's text, and so may stumble over a comment in a wrong form.
template <class Step>
auto with_comment_hint(Step step) {
  try {
    return step();
  } catch (const Error& failure) {
    std::vector<Diagnostic> diagnostics = failure.diagnostics();
    suspect_foreign_comment(diagnostics.front());
    throw Error{std::move(diagnostics)};
  }
}

}  // namespace

Image link(const Source& layout, const std::map<std::string, std::string>& parameters,
           const MachineSpec& machine, const SourceSearch& search) {
  Program program = with_comment_hint([&] { return parse_layout(layout, search); });
  const Layout evaluated = with_comment_hint([&] { return evaluate(program, parameters); });
  check_extent(evaluated, machine);
  const std::vector<Mark> marks = evaluated.regions.marks_in(evaluated.whole);
  for (const auto [kind, index] : marks) {
    if (kind == Mark::Kind::paint) check_switch(evaluated.paints[index], machine);
  }

  const ColorNumbers colors = evaluated.palette.number(colors_used(marks, evaluated), machine);
  Image image{.machine = machine,
              .color_names = colors.names,
              .diagnostics = find_discarded_regions(program)};
  const BoundKernels bound = bind_kernels(marks, program, evaluated, colors, search, image);
  KindTable kinds{evaluated, colors, bound, image.kernels};
  place(evaluated, kinds, image);
  image.budget = largest_budget(image);

  refuse_routing_loops(image);
  std::ranges::move(find_loose_ends(image), std::back_inserter(image.diagnostics));
  return image;
}

}  // namespace weft::linker
