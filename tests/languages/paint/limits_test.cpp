// Each limit of the layout language, from both sides.
#include "languages/paint/limits.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/support.hpp"
#include "languages/link/limits.hpp"
#include "languages/paint/support.hpp"

namespace weft::paint {
namespace {

using linking::max_coordinate, linking::max_kernel_variants, linking::max_pieces,
    linking::max_placement_steps;

using testing::HasSubstr;

std::string repeated(std::string_view piece, int count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

/// The layout for `limit` links, and that for one more is refused with `words`.
template <class Layout>
void expect_limit(std::int64_t limit, const std::string& words, Layout layout) {
  EXPECT_EQ(refusal(layout(limit)), "");
  EXPECT_THAT(refusal(layout(limit + 1)), HasSubstr(words));
}

TEST(Limits, HoldFromBothSides) {
  expect_limit(max_nesting, "layout-nesting",
               [](int n) { return repeated("(", n - 1) + "tile()" + repeated(")", n - 1); });
  expect_limit(max_call_depth, "layout-recursion", [](int n) {
    return fmt::format("define f(n) {{ if (n == 1) tile() else {{ union(f(n - 1)) }} }} f({})", n);
  });
  expect_limit(max_evaluation_depth, "layout-recursion",
               [](int n) { return "tile(0 0" + repeated("+0", n - 1) + ")"; });
  expect_limit(max_passes, "layout-work",
               [](int n) { return fmt::format("for i in [0, {}) 0 tile()", n); });
  expect_limit(max_coordinate, "region-too-large",
               [](int n) { return fmt::format("tile({} 0) tile()", n); });
  expect_limit(max_coordinate, "region-too-large",
               [](int n) { return fmt::format("rect(0 0 1 {}) tile()", n); });
  expect_limit(max_coordinate, "region-too-large",
               [](int n) { return fmt::format("hstackrep(tile() {}) tile()", n); });
  expect_limit(max_source_bytes, "file-too-large",
               [](int n) { return "tile()" + std::string(n - 6, ' '); });
  expect_limit(762, "fabric-too-large", [](int n) { return fmt::format("tile({} 0)", n - 1); });
  expect_limit(1172, "fabric-too-large", [](int n) { return fmt::format("rect(0 0 1 {})", n); });
  expect_limit(24, "too-many-colors",
               [](int n) { return fmt::format("for i in [0, {}) paint(tile() color() [>])", n); });
  expect_limit(4, "too-many-positions",
               [](int n) { return "paint(tile() color() [" + repeated("L>C;", n) + "])"; });
}

TEST(Limits, OnKernelVariantsComeBeforeAnyIsCompiled) {
  // No `xp` holds these params, so the compiler refuses the first variant that it is given.
  const auto layout = [](int count) {
    return fmt::format("for i in [0, {}) code(tile() 'noted [N:i + 100000])", count);
  };
  EXPECT_THAT(refusal(layout(max_kernel_variants)), HasSubstr("placed here with N=100000"));
  EXPECT_THAT(refusal(layout(max_kernel_variants + 1)), HasSubstr("[too-many-kernels]"));
}

TEST(Limits, OnIncludes) {
  SourceSearch search = kernels();
  for (int depth = 0; depth < max_include_depth; ++depth)
    search.strings[fmt::format("{}.paint", depth)] = fmt::format("include \"{}\"", depth + 1);
  search.strings[fmt::format("{}.paint", max_include_depth)] = "tile()";
  EXPECT_EQ(refusal("include \"1.paint\"", {}, search), "");
  EXPECT_THAT(refusal("include \"0.paint\"", {}, search), HasSubstr("[include-depth]"));
}

TEST(Limits, OnTheFabricAreTheMachinesOwn) {
  const auto cover = [](const MachineSpec& machine, int width, int height) {
    const std::string text = fmt::format("code(rect(0 0 {} {}) 'idle)", width, height);
    return link(make_source("test.paint", text), {}, machine, kernels()).kind_of.cells.size();
  };
  const MachineSpec wse2 = load_machine("wse2");
  EXPECT_EQ(cover(wse2, 757, 996), 757U * 996);
  EXPECT_REFUSED(cover(wse2, 758, 996), "the largest that wse2 has is 757 × 996");
  EXPECT_REFUSED(cover(wse2, 757, 997), "[fabric-too-large]");
  const MachineSpec widest = load_machine("wse3", {"fabric.width=4096"});
  EXPECT_EQ(cover(widest, 4096, 1), 4096U);
  EXPECT_REFUSED(cover(widest, 4097, 1), "[fabric-too-large]");
}

TEST(Limits, StopCopiesOfCopies) {
  EXPECT_THAT(refusal("let r = name(rect(0 0 300 300) 'a) for i in [0, 4) r : rep('i 100 1 1) r"),
              HasSubstr("steps to place"));
}

using WorkLimit = FullTest;

TEST_F(WorkLimit, OnExpressions) {
  // A loop is three expressions and those of its passes; `tile()` is one.
  expect_limit(max_evaluation_steps, "200,000,000 steps to evaluate", [](int n) {
    constexpr int pass = 1000;
    const int in_passes = n - 3 - 3 - 1;
    return fmt::format("for i in [0, {}) for j in [0, {}) j  for i in [0, {}) i  tile()",
                       in_passes / pass, pass - 3, in_passes % pass);
  });
}

TEST_F(WorkLimit, OnRegions) {
  // The shape of a tile, and the parts of a union; then 2,000 by 2,000 sizes of rectangle.
  expect_limit(max_pieces, "4,000,000 distinct regions",
               [](int n) { return fmt::format("for i in [1, {0}) tile(i % 700 i % 1100)", n); });
  expect_limit(max_pieces, "4,000,000 distinct regions", [](int n) {
    return fmt::format(
        "for i in [0, {}) {{ let r = rect(0 0 i % 2000 + 1 i // 2000 + 1) 0 }} tile()"
        " if ({}) rect(0 0 2001 1) tile()",
        max_pieces, n - max_pieces);
  });
}

TEST_F(WorkLimit, OnColorsAndBindings) {
  expect_limit(max_pieces, "4,000,000 colors and distinct bindings",
               [](int n) { return fmt::format("color() for i in [1, {}) color() tile()", n); });
  expect_limit(max_pieces / 4, "4,000,000 colors and distinct bindings", [](int n) {
    return fmt::format("for i in [0, {}) {{ [a:i b:1 c:2 d:3] }} tile()", n);
  });
}

TEST_F(WorkLimit, OnPlacing) {
  // Each name takes a step for each of its PEs, and a few more.
  expect_limit(max_placement_steps / (700 * 1143), "400,000,000 steps to place", [](int n) {
    return fmt::format("for i in [0, {}) name(rect(i % 50 i // 50 700 1143) 'a)", n);
  });
}

TEST_F(WorkLimit, OnKernels) {
  const auto layout = [](int count) {
    return fmt::format("for i in [0, {}) code(tile(i % 256 i // 256) 'number [N:i])", count);
  };
  EXPECT_EQ(std::ssize(linked(layout(max_kernel_variants)).kernels), max_kernel_variants);
  EXPECT_THAT(refusal(layout(max_kernel_variants + 1)), HasSubstr("[too-many-kernels]"));
}

}  // namespace
}  // namespace weft::paint
