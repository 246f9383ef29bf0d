// The linker as a front end of another language would use it, with neither Paint nor Tungsten.
#include "languages/link/linker.hpp"

#include <gmock/gmock.h>

#include "machine/profile.hpp"
#include "sources/sources.hpp"

namespace weft::linking {
namespace {

using testing::ElementsAre;

/// Gives every mark the same kernel, which has one socket.
struct OneKernel : KernelProvider {
  Span span;
  ColorId color{};
  std::vector<std::uint32_t> asked;

  std::vector<ColorId> colors_of(std::uint32_t /*mark*/) const override { return {color}; }

  CompiledCode compile(std::span<const std::uint32_t> marks) override {
    asked.assign(marks.begin(), marks.end());
    CompiledCode code{
        .kernels = {{.source = span.file, .code = {{.op = Op::end}}, .sockets = {{.name = "s"}}}}};
    for (const std::uint32_t mark : marks) code.of_mark[mark] = {0, {color}, span};
    return code;
  }
};

TEST(Linker, MakesAnImageOfALayoutThatNoLanguageWrote) {
  const Span span{make_source("other", "text")};
  Layout layout{.span = span};
  OneKernel kernels;
  kernels.span = span;
  kernels.color = layout.colors.make_fixed(5, span);
  RoutePattern::Position rightward;
  rightward.rule.inputs.add(Port::left);
  rightward.rule.outputs.add(Port::right);
  rightward.output_bar.add(Port::right);
  const RoutePattern pattern{{rightward}};

  Regions& regions = layout.regions;
  const Region row = regions.rect({0, 0}, {4, 1}, span);
  const Mark route{Mark::Kind::route, layout.routes.intern({&span, kernels.color, &pattern})};
  regions.marked(row, {Mark::Kind::code, 3}, span);  // Never placed, so never compiled.
  const Region coded = regions.marked(row, {Mark::Kind::code, 7}, span);
  layout.whole = regions.copies(regions.marked(coded, route, span), 2, {0, 1}, span);
  const Image image = link(layout, kernels, load_machine());

  EXPECT_THAT(kernels.asked, ElementsAre(7));
  EXPECT_THAT(image.kind_of.cells, ElementsAre(1, 1, 1, 2, 1, 1, 1, 2));
  EXPECT_THAT(image.kind_at({0, 1}).socket_colors, ElementsAre(Color{5}));
  EXPECT_EQ(to_string(image.kind_at({0, 1}).routes.at(0)), "[L>R]");
  EXPECT_EQ(to_string(image.kind_at({3, 1}).routes.at(0)), "[L>]");
}

TEST(Interner, KeepsNumbersAndAddressesWhileItGrowsAndMoves) {
  Interner<std::string> words;
  const std::string* const first = &words[words.intern("0")];
  for (std::uint32_t n = 0; n < 1000; ++n) EXPECT_EQ(words.intern(std::to_string(n)), n);
  Interner<std::string> moved = std::move(words);
  for (std::uint32_t n = 0; n < 2000; ++n) EXPECT_EQ(moved.intern(std::to_string(n)), n);
  EXPECT_EQ(&moved[0], first);
}

}  // namespace
}  // namespace weft::linking
