#include "analysis/explain.hpp"

#include <gmock/gmock.h>

#include "support/random_program.hpp"
#include "support/toolchain.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

std::string explanation(const Image& image, const weft::Setup& setup = {},
                        const engine::Options& options = {.threads = 1}) {
  std::string text;
  for (const Diagnostic& diagnostic :
       analysis::explain(image, setup, engine::run(image, setup, options))) {
    text += render(diagnostic);
  }
  return text;
}

/// A grid at (X, 0) on which `east` travels one hop right and `west` one hop left. The body starts
/// at line 2.
Image grid(int width, int height, const std::string& body, int x = 0) {
  return test::build(
      {.layout =
           R"(let east = color() let east_far = color() let west = color() let west_far = color()
    let g = rect(X 0 W H)
    g : paint(east_far [CXR|R]) g : paint(east [L|LXC]) g : colorpair(east east_far)
    g : paint(west_far [CXL|L]) g : paint(west [R|RXC]) g : colorpair(west west_far)
    g : code('main [east:east west:west W:W]))",
       .files = {{"main.w",
                  "xp param W; sp socket east, west; sp v[200]; xp x[1] address(0x7c46), y[1] "
                  "address(0x7c45);\n" +
                      body}},
       .parameters = {
           {"W", std::to_string(width)}, {"H", std::to_string(height)}, {"X", std::to_string(x)}}});
}

void expect_one_screen(const std::string& text) {
  EXPECT_LE(std::ranges::count(text, '\n'), 24) << text;
}

TEST(Hang, NamesThePeThatEndedAndHowMuchArrived) {
  const std::string text = explanation(
      grid(2, 1, "if (x[0] == 0) ∀i in [0, 3) east[] <- v[i];\nelse ∀i in [0, 4) v[i] <- east[];"));
  EXPECT_THAT(text, HasSubstr("main.w:3:"));
  EXPECT_THAT(text, HasSubstr("error[deadlock]: nothing can move after cycle"));
  EXPECT_THAT(
      text,
      testing::ContainsRegex(
          "cause: PE \\(0, 0\\) ended at main.w:[0-9] and will not send on color `east` again"));
  EXPECT_THAT(text, HasSubstr("PE (1, 0) waits at main.w:3 to receive on socket `east` (color "
                              "`east`): 3 of 4 wavelets received"));
}

TEST(Hang, CountsThePassesOfAScalarLoopToo) {
  EXPECT_THAT(explanation(grid(2, 1,
                               "if (x[0] == 0) ∀i in [0, 3) east[] <- v[i];\nelse ∀i in [1, 5) "
                               "v[i] <- east[] + v[i] + 1;")),
              HasSubstr("3 of 4 wavelets received"));
}

TEST(Hang, OfTenThousandPesFitsOnOneScreen) {
  const std::string text = explanation(grid(100, 100, R"(if (x[0] > 0) v[0] = east[];
    if (x[0] < W - 1 && x[0] != 7) east[] <- v[0];)"));
  EXPECT_THAT(text, HasSubstr("cause: PE (7, 0) ended"));
  EXPECT_THAT(text, HasSubstr("the same goes for 99 PEs at (7, 1..99)"));
  EXPECT_THAT(text, HasSubstr("9,200 PEs at (8..99, 0..99) wait at main.w:2"));
  expect_one_screen(text);
}

TEST(Hang, ShowsACircleOfFullQueuesWithTheirSizes) {
  const auto exchange = [](int count) {
    return grid(30, 30, "let i in [0, " + std::to_string(count) + R"();
      if (x[0] < W - 1) ∀i east[] <- v[i];
      if (x[0] > 0) ∀i west[] <- v[i];
      if (x[0] > 0) ∀i v[i] <- east[];
      if (x[0] < W - 1) ∀i v[i] <- west[];)");
  };
  EXPECT_EQ(explanation(exchange(8)), "");
  const std::string text = explanation(exchange(200));
  EXPECT_THAT(text,
              HasSubstr("cause: a circle of 2 waits, each for the next, through full queues"));
  EXPECT_THAT(text, HasSubstr("full: its output queue (13 slots), 1 router buffer, the input queue "
                              "of PE (29, 0) (10 slots)"));
  // Two queues of 8, two ramps of 2 and two routers of 3.
  EXPECT_THAT(text, HasSubstr("26 of 200 wavelets sent"));
  expect_one_screen(text);
}

TEST(Hang, OfAMovedGridNamesTheRouteAndTheIdRegisters) {
  const std::string text =
      explanation(grid(3, 1, "if (x[0] > 0) v[0] = east[];\nif (x[0] < W - 1) east[] <- v[0];", 5));
  EXPECT_THAT(text, HasSubstr("cause: PE (5, 0) does not route color `east` to its core: its route "
                              "is [XC], painted at test.paint:3"))
      << text;
  EXPECT_THAT(text, HasSubstr("reads the id registers, which count from the layout's origin; it "
                              "lies on PEs (5..7, 0)"));
}

TEST(Hang, NamesASwitchThatWasNeverAdvanced) {
  const std::string text = explanation(test::build(
      {.layout = "let c = color() union(code(paint(tile() c [C>R]) 'a [s:c]) paint(tile(1 0) c "
                 "[C>R ; L>R]) code(paint(tile(2 0) c [L>C]) 'b [s:c]))",
       .files = {{"a.w", "sp socket s; ∀i in [0, 99) s[] <- 1;"},
                 {"b.w", "sp socket s; sp x; ∀i in [0, 99) x = s[];"}}}));
  EXPECT_THAT(text, HasSubstr("PE (1, 0) does not accept color `c` from the left while its switch "
                              "stands at position 1 of 2"));
}

TEST(Hang, NamesAFifoThatNoThreadCanFill) {
  EXPECT_THAT(explanation(grid(1, 1, "sp fifo q = {.mem=v}; q[] <- 1; sp a = q[] + q[];")),
              HasSubstr("has no thread left that can push to the FIFO `q`"));
}

TEST(Hang, OfEveryRandomProgramHasACauseAndFitsOnOneScreen) {
  int hangs = 0;
  for (unsigned seed = 1; seed <= 150; ++seed) {
    SCOPED_TRACE(seed);
    const test::Sources sources = test::random_program(seed);
    const Image image = test::build(sources);
    const engine::Outcome outcome = engine::run(image, sources.setup, {.threads = 1});
    const std::vector<Diagnostic> diagnostics = analysis::explain(image, sources.setup, outcome);
    if (outcome.ending != engine::Ending::deadlock) continue;
    ++hangs;
    const Diagnostic& report = diagnostics.front();
    EXPECT_THAT(report.notes.front().message, testing::StartsWith("cause: "));
    expect_one_screen(render(report));
  }
  EXPECT_GE(hangs, 5);
}

TEST(Strays, ASendThatTheRouterDoesNotTakeIsNamedAtItsLine) {
  const std::string text =
      explanation(test::build({.layout = "let c = color() code(paint(tile() c [L>C]) 'a [s:c])",
                               .files = {{"a.w", "sp socket s;\ns[] <- 1;"}}}));
  EXPECT_THAT(text, HasSubstr("a.w:2:1: warning[wavelets-unrouted]: 1 wavelet on color `c` got no "
                              "further than PE (0, 0)"));
  EXPECT_THAT(text, HasSubstr("its route is [L>C]"));
}

TEST(Strays, AreListedByColorAndPe) {
  EXPECT_THAT(
      explanation(grid(3, 2, "if (x[0] < W - 1) east[] <- 1; if (x[0] == 9) v[0] = east[];")),
      HasSubstr(
          "warning[wavelets-left]: 4 wavelets on color `east` left unread at PEs (1..2, 0..1)"));
  EXPECT_THAT(
      explanation(grid(3, 1, "if (x[0] == 2) east[] <- 1;")),
      HasSubstr("warning[wavelets-dropped]: 1 wavelet on color `east_far` dropped at PE (2, 0)"));
  EXPECT_THAT(
      explanation(test::build({.layout = "code(paint(tile() color(3) [C>U]) 'a [s:color(3)])",
                               .files = {{"a.w", "sp socket s; s[] <- 1;"}}})),
      HasSubstr("warning[wavelets-off-edge]: 1 wavelet on color"));
}

TEST(Strays, AStreamThatIsTooLongOrTooShortIsExplained) {
  const Image image = test::build({.layout = "code(paint(tile() color(0) [L>C]) 'a [s:color(0)])",
                                   .files = {{"a.w", "sp socket s; sp x; ∀i in [0, 4) x = s[];"}}});
  const auto with_words = [&](std::size_t count) {
    return explanation(image, {.inputs = {{{}, std::vector<std::uint32_t>(count)}}});
  };
  EXPECT_EQ(with_words(4), "");
  EXPECT_THAT(with_words(3), HasSubstr("the host stream ended after 3 words"));
  // 4 are read, and 8 + 2 + 3 fill the queue, its ramp and the router's buffer.
  EXPECT_THAT(with_words(100), HasSubstr("warning[wavelets-unsent]: 83 of the 100 words"));
}

/// The right PE sends `sent` words off its edge, which a cable brings to the left PE.
std::string across_a_cable(int sent, int received) {
  const Image image = test::build(
      {.layout = "let c = color(0) let d = color(2) union(code(paint(tile() d [L>C]) 'to [s:d N:R])"
                 " code(paint(tile(1 0) c [C>R]) 'from [s:c N:S]))",
       .files = {{"from.w", "xp param N; sp socket s; ∀i in [0, N) s[] <- 1;"},
                 {"to.w", "xp param N; sp socket s; sp x; ∀i in [0, N) x = s[];"}},
       .parameters = {{"S", std::to_string(sent)}, {"R", std::to_string(received)}}});
  return explanation(
      image, {.cables = {{{{1, 0}, Port::right, Color{0}}, {{0, 0}, Port::left, Color{2}}}}});
}

TEST(Hang, IsFollowedAcrossACable) {
  EXPECT_EQ(across_a_cable(4, 4), "");
  EXPECT_THAT(across_a_cable(3, 4),
              HasSubstr("cause: PE (1, 0) ended at from.w:1 and will not send on color `c` again"));
}

TEST(Strays, ThatAreLeftOnACableAreCounted) {
  // 4 are read, and 8 + 2 + 3 fill the queue, its ramp and the router's buffer.
  EXPECT_THAT(across_a_cable(100, 4),
              HasSubstr("warning[wavelets-unsent]: 83 wavelets on the cable from PE (1, 0) never "
                        "entered PE (0, 0) on color `d`"));
}

TEST(Excused, WarnOnceALineHoweverManyKernelsWereMadeFromIt) {
  const Image image = test::build(
      {.layout = "union(code(tile() 'a [N:2]) code(tile(1 0) 'a [N:3]))",
       .files = {{"a.w", "xp param N; sp v[N], x; xp i = N;\nx = v[i]; x = v[i + 1];\nv[i] = x;"}},
       .lenient = true});
  const engine::Outcome outcome = engine::run(image, {}, {.threads = 1});
  ASSERT_EQ(outcome.excused.size(), 6);
  const std::vector<Diagnostic> warnings = analysis::explain(image, {}, outcome);
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_THAT(warnings[0].message, testing::EndsWith("the read gave 0"));
  EXPECT_THAT(warnings[1].message, testing::EndsWith("the write was dropped"));
}

TEST(Fault, GivesCyclePeLineIndexAndBound) {
  EXPECT_THAT(explanation(grid(2, 1, "∀i in [0, 200) v[i + x[0]] = 1;")),
              testing::ContainsRegex("main.w:2:[0-9]+: error.index-out-of-bounds.: index 200 is "
                                     "outside the bound 200 of `v`, on PE .1, 0. at cycle [0-9]+"));
}

TEST(Fault, OnTheRightOfALogicalOperatorSaysThatBothSidesAreEvaluated) {
  const auto hint = HasSubstr("evaluate both sides");
  EXPECT_THAT(explanation(grid(1, 1, "xp i = 200; if (i < 200 && v[i] == 0) i = 0;")), hint);
  EXPECT_THAT(explanation(grid(1, 1, "xp n = x[0] == 0 || 4 / x[0] > 1;")), hint);
  EXPECT_THAT(explanation(grid(1, 1, "xp i = 200; if (v[i] == 0 && i < 200) i = 0;")),
              testing::AllOf(HasSubstr("index-out-of-bounds"), testing::Not(hint)));
}

TEST(Fault, EachKindHasItsOwnCode) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"error[divide-by-zero]", "xp n = 4 / x[0];"},
      {"error[assertion-failed]", "assert(x[0] > 0, \"not the first\");"},
      {"error[address-out-of-bounds]", "sp w[4]; w.base = v.base + 9000; w[0] = 1;"},
      {"error[queue-in-use]",
       "parallel {\nif (y[0] == 0) ∀i in [0, 99) east[] <- 1;\nif (x[0] == 0) east[] <- 2; }"},
      {"error[no-free-microthread]",
       "function four() { parallel { ∀i in [0, 999) v[0] += 1; ∀i in [0, 999) v[1] += 1; ∀i in [0, "
       "999) v[2] += 1; ∀i in [0, 999) v[3] += 1; } }\n"
       "parallel { if (x[0] == 0) four(); if (y[0] == 0) four(); }"},
  };
  for (const auto& [code, body] : cases)
    EXPECT_THAT(explanation(grid(1, 1, body)), HasSubstr(code));
}

TEST(Fault, TwoWaveletsCollideOnlyIfTheyLandInOneCycle) {
  const auto meet = [](int right) {
    return explanation(test::build(
        {.layout = "let c = color() union(code(paint(tile() c [C>R]) 'a [s:c]) code(paint(tile(1 "
                   "0) c [LR>C]) 'b [s:c])"
                   "paint(rect(2 0 X - 2 1) c [R>L]) code(paint(tile(X 0) c [C>L]) 'a [s:c]))",
         .files = {{"a.w", "sp socket s; s[] <- 1;"}, {"b.w", "sp socket s; sp x = s[] + s[];"}},
         .parameters = {{"X", std::to_string(right)}}}));
  };
  EXPECT_THAT(meet(2),
              HasSubstr("error[wavelet-collision]: wavelets for color `c` landed at the ports LR"));
  EXPECT_EQ(meet(3), "");
}

TEST(Stop, SaysWhereEachGroupOfPesStands) {
  const Image image = grid(50, 50, "if (x[0] > 0) v[0] = east[];\nforever v[0] += 1;");
  const std::string limited = explanation(image, {}, {.max_cycles = 500});
  EXPECT_THAT(limited, HasSubstr("error[cycle-limit]: still running at the limit of 500 cycles"));
  EXPECT_THAT(limited, HasSubstr("2,450 PEs at (1..49, 0..49) wait at main.w:2"));
  EXPECT_THAT(limited, HasSubstr("50 PEs at (0, 0..49) run at main.w:3"));

  std::atomic<bool> stop = false;
  const std::string stopped =
      explanation(image, {}, {.stop = &stop, .progress = [&](Cycle) { stop = true; }});
  EXPECT_THAT(stopped, HasSubstr("error[interrupted]"));
  EXPECT_THAT(stopped, HasSubstr("50 PEs at (0, 0..49) run at main.w:3"));
}

}  // namespace
}  // namespace weft
