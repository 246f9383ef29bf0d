#include "languages/paint/paint.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

#include "base/support.hpp"
#include "image/route_graph.hpp"
#include "languages/paint/support.hpp"

namespace weft::paint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> warnings(const std::string& text) {
  std::vector<std::string> lines;
  for (const Diagnostic& each : linked(text).diagnostics)
    lines.push_back(fmt::format("{} {}: {}", each.span.line(), each.code, each.message));
  return lines;
}

Color color_named(const Image& image, const std::string& name) {
  return static_cast<Color>(std::ranges::find(image.color_names, name) - image.color_names.begin());
}

/// The routes of color `c`, top row first, with `.` for none.
std::string routes(const std::string& text) {
  const Image image = linked("let c = color() " + text);
  std::string picture;
  for (int y = image.kind_of.height - 1; y >= 0; --y) {
    for (int x = 0; x < image.kind_of.width; ++x) {
      const Route* route = image.kind_at({x, y}).route(color_named(image, "c"));
      picture += route == nullptr ? "." : to_string(*route);
    }
    if (y > 0) picture += '/';
  }
  return picture;
}

TEST(Geometry, RegionsLieWhereTheManualSays) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rect(1 0 2 2)", ".##/.##"},
      {"place(tile(1 0) 1 1)", "..#/..."},
      {"hstack(tile(1 0) tile(7 1) rect(0 0 0 5) tile())", "..#./.#.#"},
      {"vstack(tile() tile(1 9))", ".#/#."},
      {"hstackrep(rect(1 0 2 1) 2 1 'x)", ".##.##"},
      {"vstackrep(tile() 2 'y)", "#/#"},
      {"rep(tile(2 0) 'i 3, -1 1)", "#../.#./..#"},
      {"union(tile() rep(tile(3 3) 'i 0 1 1))", "#"},
      {"hflip(union(rect(1 0 2 1) tile(1 1)))", "..#/.##"},
      {"vflip(union(rect(1 0 2 1) tile(1 1)))", ".##/.#."},
      {"for i in [0, 3) { if (i != 1) tile(i 0) }", "#.#"},
      {"{ let r = tile() for i in [1, 3) { r : union(tile(i i)) } r }", "..#/.#./#.."},
  };
  for (const auto& [region, expected] : cases) {
    std::string picture = routes(fmt::format("paint({} c [>])", region));
    while (picture.find("[>]") != std::string::npos) picture.replace(picture.find("[>]"), 3, "#");
    EXPECT_EQ(picture, expected) << region;
  }
}

TEST(Routes, AreReadInEverySpelling) {
  EXPECT_EQ(routes("paint(tile() c [ L U > C R ])"), "[LU>CR]");
  EXPECT_EQ(routes("hstack(paint(tile() c [>C]) paint(tile() c [L>]))"), "[>C][L>]");
  EXPECT_EQ(routes("paint(tile() c [C>D ; U>D* ; pop=adv ring])"), "[C>D ; U>D* ; pop=adv ring]");
  EXPECT_EQ(routes("define f(r) { paint(tile() c r) } let R = [R>C;pop=always] f(R)"),
            "[R>C ; pop=always]");
  EXPECT_EQ(routes("let adv_nop = [R>C ; pop=adv_nop] paint(tile() c adv_nop)"),
            "[R>C ; pop=adv_nop]");
}

TEST(Bars, DropPortsOnTheLastPeOfEachRowAndColumn) {
  EXPECT_EQ(routes("paint(rect(0 0 3 1) c [L|L>CR|R])"), "[>CR][L>CR][L>C]");
  EXPECT_EQ(routes("paint(rect(0 0 2 2) c [C>RU|RU])"), "[C>R][C>]/[C>RU][C>U]");
  EXPECT_EQ(routes("paint(union(rect(0 0 2 1) tile(3 0)) c [C>R|R])"), "[C>R][C>R].[C>]");
  EXPECT_EQ(routes("paint(union(rect(0 0 2 1) tile(0 1)) c [C>RU|RU])"), "[C>]./[C>RU][C>]");
  EXPECT_EQ(routes("paint(rect(0 0 2 1) c [C>R|R ; L|L>C])"), "[C>R ; >C][C> ; L>C]");
}

TEST(Bars, SeeTheRegionAsItWasWhenPainted) {
  EXPECT_EQ(routes("hstackrep(paint(rect(0 0 2 1) c [C>R|R]) 2)"), "[C>R][C>][C>R][C>]");
  EXPECT_EQ(routes("hflip(paint(rect(0 0 2 1) c [C>R|R]))"), "[C>][C>L]");
  EXPECT_EQ(routes("for x in [0, 2) { tile(x 0) } : paint(c [C>R|R])"), "[C>R][C>]");
  EXPECT_EQ(routes("if (1) { rect(0 0 2 1) } else { tile() } : paint(c [C>R|R])"), "[C>R][C>]");
}

/// A random region, as text and as the plain set of PEs that the manual says it is.
struct Sample {
  std::string text;
  std::set<Coord> pes;
};

Rect bounds(const std::set<Coord>& pes) {
  const auto [left, right] = std::ranges::minmax(pes, {}, &Coord::x);
  const int bottom = pes.begin()->y;
  return {left.x, bottom, right.x - left.x + 1, pes.rbegin()->y - bottom + 1};
}

Sample random_region(std::mt19937& random, int depth) {
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  const int x = pick(3);
  const int y = pick(3);
  Sample result;
  const auto add = [&](const std::set<Coord>& pes, int dx, int dy) {
    for (const Coord pe : pes) result.pes.insert({pe.x + dx, pe.y + dy});
  };
  if (depth == 0) {
    const int width = 1 + pick(3);
    for (int column = 0; column < width; ++column) add({{0, 0}, {0, 1}}, x + column, y);
    return {fmt::format("rect({} {} {} 2)", x, y, width), result.pes};
  }
  const Sample a = random_region(random, depth - 1);
  const Sample b = random_region(random, pick(depth));
  const Rect box = bounds(a.pes);
  const int form = pick(5);
  if (form < 4) add(a.pes, 0, 0);
  if (form == 0) add(b.pes, 0, 0);
  if (form == 1) add(b.pes, box.x + box.width - bounds(b.pes).x, 0);
  if (form == 2) add(a.pes, x, y);
  if (form == 3) add(a.pes, 0, box.height + y);
  for (const Coord pe : form == 4 ? a.pes : std::set<Coord>{})
    result.pes.insert({2 * box.x + box.width - 1 - pe.x, pe.y});
  const std::array<std::string_view, 5> forms{"union({0} {1})", "hstack({0} {1})",
                                              "rep({0} 'i 2 {2} {3})", "vstackrep({0} 2 {3})",
                                              "hflip({0})"};
  return {fmt::format(fmt::runtime(forms[form]), a.text, b.text, x, y), result.pes};
}

TEST(Bars, AgreeWithPlainSetsOnRandomRegions) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random{seed};
    const auto [text, pes] = random_region(random, 4);
    const Image image = linked(fmt::format("paint({} color() [C>LRUD|LRUD])", text));
    ASSERT_EQ(std::ranges::count(image.kind_of.cells, 0U) + pes.size(), image.kind_of.cells.size())
        << text;
    for (const Coord pe : pes) {
      PortSet inward;
      for (const Port link : link_ports) {
        for (Coord at = neighbor(pe, link); image.kind_of.contains(at); at = neighbor(at, link)) {
          if (pes.contains(at)) inward.add(link);
        }
      }
      ASSERT_EQ(image.kind_at(pe).routes.at(0).positions[0].outputs, inward) << text;
    }
  }
}

TEST(HalfRoutes, MergeInAnyOrder) {
  std::array<std::string, 3> parts{"[>C]", "[L>CR]", "[L>]"};
  do {
    EXPECT_EQ(routes(fmt::format("tile() : paint(c {}) : paint(c {}) : paint(c {})", parts[0],
                                 parts[1], parts[2])),
              "[L>CR]");
  } while (std::ranges::next_permutation(parts).found);
  EXPECT_EQ(routes("tile() : paint(c [C>]) : paint(c [L>R ; C>R])"), "[L>R ; C>R]");
}

TEST(Transports, TurnOnceAndAreMirroredWithTheirTerminals) {
  const std::string all = R"(let h = color()
    let from = terminal(rect(1 0 2 1) 'out 'data CENTER c [2] [2] 1) : name('from)
    let to = terminal(rect(0 1 1 2) 'in 'data CENTER h [2] [2] 1) : name('to)
    let wires = transport('from.out 'to.in 'wires)
    let all = colorpair(union(from to wires) c h) )";
  EXPECT_EQ(routes(all + "all"), ".../..[D>U]/.[C>U][C>U]");
  EXPECT_EQ(routes(all + "hflip(all)"), ".../[D>U]../[C>U][C>U].");
  EXPECT_EQ(routes(all + "union(from to)"), ".../.../...") << "the wires are left out";
}

TEST(Banks, AreAvoidedByFreeColors) {
  const Image image = linked(R"(let post = color(bank(0))  let c = color()
    hstack(mp(tile() bank(0)) : code('relay [s:post]) paint(tile() c [>])))");
  EXPECT_EQ(color_named(image, "post"), Color{0});
  EXPECT_EQ(color_named(image, "c"), Color{8});
  EXPECT_EQ(image.kind_at({0, 0}).packet_colors, color_bit(Color{0}));
  EXPECT_EQ(image.kind_at({1, 0}).packet_colors, 0U);
  EXPECT_THAT(image.diagnostics, IsEmpty());
}

TEST(Names, CoverEveryCopy) {
  const Image image = linked("hstack(name(tile() 'a) vstackrep(hstackrep(name(tile() 'b) 3) 2))");
  ASSERT_EQ(image.regions.size(), 2U);
  EXPECT_EQ(image.regions[1].name, "b");
  EXPECT_THAT(image.regions[1].rects, ElementsAre(Rect{1, 0, 3, 2}));
}

TEST(Colors, PartnersGetACoupleRoundTheFixedNumbers) {
  const Image image = linked(R"(
    let single = color() let a = color() let unused = color() let fixed = color(1) let b = color()
    let seven = color(7) let six = color()
    tile() : colorpair(b a) : colorpair(six seven) : paint(a [CXC]) : paint(single [>])
           : paint(fixed [>]) : paint(six [>]) : paint(seven [>]))");
  EXPECT_THAT(std::span{image.color_names}.first(8),
              ElementsAre("single", "fixed", "a", "b", "", "", "six", "seven"));
  EXPECT_EQ(image.budget.colors, 5);
}

TEST(Colors, OfOneLetAreToldApart) {
  const Image image = linked("define f() { let c = color() paint(tile() c [>]) } union(f() f())");
  EXPECT_THAT(std::span{image.color_names}.first(2), ElementsAre("c", "c.2"));
}

TEST(Kernels, AreCompiledOnceForEachSetOfParams) {
  const Image image = linked("for x in [0, 9) { code(tile(x 0) 'noted [N:mod(x 2) extra:x]) }");
  EXPECT_EQ(image.kernels.size(), 2U);
  EXPECT_EQ(image.kernel_at({0, 0}), image.kernel_at({8, 0}));
  EXPECT_EQ(image.diagnostics.size(), 2U) << "one for `extra`, one for the pragma";
}

TEST(Kernels, SetTheBudget) {
  const Image image = linked("hstack(code(tile() 'idle) code(tile() 'relay [s:color()]))");
  EXPECT_EQ(image.budget.input_queues, 1);
  EXPECT_EQ(image.budget.output_queues, 1);
}

TEST(Parameters, CountAsUsedInABranchNotTaken) {
  EXPECT_EQ(linked("if (0) tile(X 0) else tile()", {{"X", "3"}}).kind_of.width, 1);
  EXPECT_EQ(linked("tile(0 - X 0)", {{"X", "-0x10"}}).kind_of.width, 17);
}

TEST(Parameters, AreRefusedWhereEveryUseOfTheNameIsBound) {
  for (const char* text :
       {"let X = 1 tile(X 0)", "X = 1 tile(X 0)", "define f(X) { tile(X 0) } f(1)",
        "define f() { let X = 1 tile(X 0) } f()", "for X in [0, 2) tile(X 0)",
        "define f() { tile(X 0) } let X = 1 f()"}) {
    EXPECT_THAT(refusal(text, {{"X", "3"}}), HasSubstr("[unused-parameter]: `X` is given")) << text;
  }
  for (const char* text :
       {"let X = X + 1 tile(X 0)", "let X = setif(1 0 X) tile(X 0)",
        "define f(X) { tile(X 0) } if (0) f(X) else f(1)", "define f() { tile(X 0) } tile()",
        "if (0) for X in [0, X) tile() else tile()", "if (0) { let X = 1 } if (0) X tile()",
        "define f() { tile(X 0) } let r = f() let X = 1 r"}) {
    EXPECT_EQ(refusal(text, {{"X", "3"}}), "") << text;
  }
}

TEST(Keywords, ThatALayoutBindsAreNames) {
  for (const char* word : {"and", "or", "not", "for", "in", "param", "include", "true", "ring"}) {
    for (const char* text :
         {"let {0} = 2 tile(1 {0})", "param {0} = 2 tile(1 {0})",
          "define f({0}) {{ tile(1 {0}) }} f(2)", "define {0}(y) {{ y }} tile(1 {0}(2))",
          "for {0} in [2, 3) tile(1 {0})", "let {0} = 2 for i in [0, {0}) tile(i {0})",
          "code(tile(1 2) 'idle [a:1 {0}:2])"}) {
      const std::string layout = fmt::format(fmt::runtime(text), word);
      ASSERT_EQ(refusal(layout), "") << layout;
      EXPECT_EQ(linked(layout).kind_of.height, 3) << layout;
    }
  }
}

TEST(Keywords, StayKeywordsInAFileThatIsIncluded) {
  SourceSearch search = kernels();
  search.strings["binds.paint"] = "let or = 2";
  search.strings["uses.paint"] = "let x = 0 or 5";
  const std::string text = R"(include "binds" include "uses" tile(x or))";
  EXPECT_EQ(linked(text, {}, search).kind_of.cells.size(), 2U * 3);
}

TEST(Kernels, OfTheUsersComeBeforeBundledOnes) {
  const ScratchFolder folder;
  folder.write("shore.w", "i32 mine; main {}");
  folder.write("parts/edge.paint", "code(tile() 'shore)");
  const Source layout = read_source(folder.write("main.paint", "include \"parts/edge\""));
  EXPECT_EQ(link(layout, {}, load_machine(), {}).kernels.at(0).symbols.at(0).name, "mine");
}

TEST(Errors, SayWhatToMend) {
  EXPECT_THAT(refusal("tile(WIDTH 0)", {{"WIDHT", "1"}}), HasSubstr("did you mean `WIDTH`?"));
  EXPECT_THAT(refusal("tile(W 0)", {{"W", ""}}), HasSubstr("`W=` has no value"));
  EXPECT_THAT(refusal("tile(W 0)", {{"W", "3x"}}), HasSubstr("found the name `3x`"));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "[empty-layout]"},
      {"let x = 3", "the number 3, not a region"},
      {"tile(W 0)", "give it as `W=VALUE`"},
      {"// note\ntile()", "(* like this *)"},
      {"let w = 4 // the width\ntile()", "`//` starts no comment"},
      {"tile() /* one */", "`/*` starts no comment"},
      {"let if = 1", "`if` is a keyword"},
      {"code(tile() idle)", "write `'idle`"},
      {"let c = color", "to call the function"},
      {"define f() { return tile() } f()", "there is no `return`"},
      {"include lib.paint", "a file's name in quotes"},
      {"if (W = 1) tile()", "`==` to compare"},
      {"(* open", "never closed"},
      {"union(tile()", "this `(` is never closed"},
      {"rect (0 0 1 1)", "right after the name"},
      {"place(tile() 1 -1)", "a minus after an operand subtracts"},
      {"tile(1.5 0)", "expected an integer"},
      {"tile(99999999999999999999 0)", "[layout-overflow]"},
      {"tile(1 < 2 < 3 0)", "between two comparisons"},
      {"define f(w) { assert(w > 1 \"too thin\") }\nf(1)", "test.paint:2:1: note: in this call"},
      {"let c = color()\npaint(rect(0 0 2 2) c [R>C])\n: union(paint(tile(1 1) c [L>C]))",
       "color `c` on PE (1, 1)"},
      {"code(tile() 'number [N:1]) : code('number [N:2])", "with other bindings"},
      {"code(tile() 'number [N:color()])", "a number for param `N`"},
      {"code(tile() 'number [N:1 N:1 N:2])", "`N` is already bound to `1`"},
      {"code(tile() 'send [s:3])", "a color for socket `s`"},
      {"code(tile() 'number [n:1])", "did you mean `N`?"},
      {"colorpair(tile() color(1) color(2))", "the partner of 1 is 0"},
      {"let c = color() tile() : colorpair(c color(1)) : paint(c [CXC]) : paint(color(0) [>])",
       "[color-pair]"},
      {"paint(tile() color(2) [CXC])", "[swap-without-partner]"},
      {"paint(tile() color() [L>C* ; R>C*])", "only one position"},
      {"paint(tile() color() [LC])", "one `>` or `X`"},
      {"paint(tile() color() [L>C ; pop=often])", "`pop` is one of"},
      {"while (1) { tile() }", "has no `while`"},
      {"while(1) { tile() }", "has no `while`"},
      {"sqrt(4)", "the built-in ones are rect, tile,"},
      {"tile(1 << 63 0)", "[layout-overflow]"},
      {"tile(1 >> (-1) 0)", "a shift of 0 or more"},
      {"tile(1.5 & 1 0)", "expected an integer"},
      {"tile(log2(6) 0)", "expected an integer, found the number 2.58"},
      {"tile(log2(0) 0)", "a number above 0"},
      {"for i in 3 { tile() }", "expected a list"},
      {"let X = 1 tile(len([X]) 0)", "reads as a route"},
      {"let r = [0, 3) tile()", "`range(lo hi)`"},
      {"range(0 9 0)", "a step other than 0"},
      {"range(1 << 62)", "[layout-work]"},
      {"let l = [] for i in [0, 999) l = [l] tile()", "[layout-nesting]"},
      {"let l = [] for i in [0, 99) l = [l l] tile()", "[layout-work]"},
      {"let h = @h for i in [0, 999) h = h + 1 tile()", "[layout-nesting]"},
      {"min([])", "at least one number"},
      {"tile(@x 0)", "`@x`, a hole that no `arrayplace` has filled"},
      {"tile(CENTER 0)", "`CENTER` has no value"},
      {"transport('a.b 'c.d 'e)", "[empty-layout]"},
      {"mp(tile() 0)", "expected a bank"},
  };
  for (const auto& [text, said] : cases) EXPECT_THAT(refusal(text), HasSubstr(said)) << text;
}

TEST(Loops, AreFoundThroughSwaps) {
  EXPECT_THAT(refusal("hstack(paint(tile() color(0) [RXR]) paint(tile() color(1) [LXL]))"),
              HasSubstr("PEs (0..1, 0)"));
  EXPECT_EQ(refusal("hstack(paint(tile() color(0) [RXR]) paint(tile() color(1) [L>L]))"), "");
}

TEST(Loops, ThatASwitchCanOpenAreAllowed) {
  const std::string rest = "paint(tile() c [L>L]))";
  EXPECT_EQ(refusal("let c = color() hstack(paint(tile() c [C>R ; R>R]) " + rest), "");
  EXPECT_EQ(refusal("let c = color() hstack(paint(tile() c [R>R ; R>C]) " + rest), "");
  EXPECT_THAT(refusal("let c = color() hstack(paint(tile() c [R>R ; R>CR]) " + rest),
              HasSubstr("[routing-loop]"));
}

TEST(Warnings, ComeOnceForALineAndColor) {
  EXPECT_THAT(
      warnings("let c = color()\npaint(rect(0 0 50 40) c [C>R])"),
      ElementsAre(
          HasSubstr("2 route-dead-end: color `c` leads nowhere from 1,960 PEs at (0..48, 0..39)"),
          HasSubstr("2 route-open: color `c` leads off the fabric from 40 PEs at (49, 0..39)")));
  EXPECT_THAT(warnings("let c = color() code(rect(0 0 3 3) 'relay [s:c])"),
              ElementsAre(HasSubstr("socket `s` sends on color `c`, but on PEs (0..2, 0..2)")));
  EXPECT_THAT(warnings("hstack(code(tile() 'idle [N:1]) code(tile() 'idle [N:2]))"),
              ElementsAre(HasSubstr("unknown-binding")));
  EXPECT_THAT(warnings("paint(tile() color() [L>C])"),
              ElementsAre(HasSubstr("no socket is bound")));
}

TEST(Warnings, NameARegionThatIsBuiltAndDiscarded) {
  EXPECT_THAT(
      warnings("let r = tile()\nplace(r 1 1)\nfor i in [0, 2) { if (i) tile(i 0) }\nr"),
      ElementsAre(HasSubstr("2 region-discarded: `place`"), HasSubstr("3 region-discarded")));
  EXPECT_THAT(warnings(R"(let r = tile()  define hflip(x) { r : place(1 0) }
    hflip(0)  colorpair(r color() color())  for i in [0, 2) r : place(0 1)  r)"),
              IsEmpty());
}

TEST(Warnings, SpareSocketsThatSomePeServes) {
  EXPECT_THAT(warnings(R"(let c = color()
    hstack(paint(tile() c [C>R]) paint(tile() c [L>C]) tile()) : code('relay [s:c]))"),
              IsEmpty());
}

TEST(OpenPorts, PreferTheEdgeAndMindSwaps) {
  const Image image = linked(R"(let a = color(0) let b = color(1)
    union(paint(tile(0 0) a [LXR]) paint(tile(2 0) a [L>R])))");
  const Color a{0};
  const Color b{1};
  EXPECT_THAT(open_inputs(image, a), ElementsAre(OpenPort{{0, 0}, Port::left, b}));
  EXPECT_THAT(open_inputs(image, b), ElementsAre(OpenPort{{0, 0}, Port::left, b}));
  EXPECT_THAT(open_outputs(image, a), ElementsAre(OpenPort{{2, 0}, Port::right, a}));
  EXPECT_THAT(open_outputs(linked("union(paint(tile() color() [C>R]) tile(1 0))"), a),
              ElementsAre(OpenPort{{0, 0}, Port::right, a}));
  EXPECT_THAT(rules_accepting(image.kind_at({0, 0}), Port::left, a), IsEmpty());
  EXPECT_EQ(rules_accepting(image.kind_at({0, 0}), Port::left, b).at(0).route->color, a);
  EXPECT_EQ(rules_emitting(image.kind_at({0, 0}), Port::right, a).at(0).arriving_color(), b);
}

TEST(Sharing, KeepsADoubledRegionCheap) {
  EXPECT_EQ(routes("let r = union(tile() tile(2 0)) for i in [0, 99) r : union(paint(r c [>])) r"),
            "[>].[>]");
}

TEST(Wafer, AsACheckerboardHasTwoKindsHoweverItIsBuilt) {
  const std::string tiles = R"(let a = color() let b = color()
    define even(r) { r : paint(a [C>R]) : paint(b [L>C]) : code('send [s:a]) : name('all) }
    define odd(r) { r : paint(b [C>R]) : paint(a [L>C]) : code('send [s:b]) : name('all) }
    let e = even(tile()) let o = odd(tile()) )";
  const Image stacked = linked(
      tiles + "vstackrep(vstack(hstackrep(hstack(e o) 381) hstackrep(hstack(o e) 381)) 586)");
  const Image looped = linked(tiles + R"(for y in [0, 1172) for x in [0, 762)
    if (mod(x + y 2) == 0) even(tile(x y)) else odd(tile(x y)))");
  EXPECT_EQ(stacked.kinds.size(), 3U);
  EXPECT_TRUE(stacked.kind_of == looped.kind_of);
  EXPECT_NE(stacked.kind_of[Coord(761, 0)], stacked.kind_of[Coord(761, 1171)]);
  EXPECT_THAT(looped.regions.at(0).rects, ElementsAre(Rect{0, 0, 762, 1172}));
}

}  // namespace
}  // namespace weft::paint
