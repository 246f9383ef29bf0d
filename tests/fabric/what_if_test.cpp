// Machines that do not exist yet: each key changes the cycles by what a hand calculation gives.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>

#include "support/plain_stepper.hpp"
#include "support/toolchain.hpp"

namespace weft {
namespace {

using engine::Ending;
using Tunings = std::vector<std::string>;

/// A run on which the engine and the plain stepper agree.
struct Agreed {
  Agreed(const std::string& layout, const std::string& kernel, const Tunings& tunings)
      : image(test::build({.layout = layout,
                           .files = {{"main.w", "import id_registers;\n" + kernel}},
                           .tunings = tunings})),
        outcome(engine::run(image, {})) {
    EXPECT_EQ(test::differences_from_plain(image, {}, 100'000), "");
  }

  float value(Coord pe, const std::string& name, std::size_t index = 0) const {
    const std::vector<Word> words = test::read_symbol(image, outcome, pe, name);
    return std::bit_cast<float>(words.at(2 * index) | Bits{words.at(2 * index + 1)} << 16);
  }

  Image image;
  engine::Outcome outcome;
};

std::string refusal_of(const std::string& layout, const std::string& kernel,
                       const Tunings& tunings) {
  try {
    test::build({.layout = layout, .files = {{"main.w", kernel}}, .tunings = tunings});
  } catch (const Error& error) {
    return error.diagnostics().front().message;
  }
  return "";
}

/// The cycles that 600 more values add, so that all else drops out.
Cycle cycles_for_600(const std::string& layout, const std::string& kernel, const Tunings& tunings) {
  const auto cycles = [&](int n) {
    const Agreed run(layout, fmt::format("xp const N = {}; sp a[N], b[N]; {}", n, kernel), tunings);
    EXPECT_EQ(run.outcome.ending, Ending::finished);
    return run.outcome.cycles;
  };
  return cycles(1200) - cycles(600);
}

TEST(WideLinks, CarryOneColorAsFastAsTheLinkAndTheRampAllow) {
  const std::string layout = R"(let c = color()
    code(union(paint(tile(0 0) c [C>R]) paint(tile(1 0) c [L>R]) paint(tile(2 0) c [L>C])) 'main [s:c]))";
  const std::string kernel = R"(sp socket s; let k in [0, N);
    main { if (column_id[0] == 0) ∀k s[] <- a[k]; if (column_id[0] == 2) ∀k a[k] <- s[]; })";
  for (const auto& [link, ramp, rate] :
       {std::array{1, 2, 1}, {2, 2, 2}, {4, 2, 2}, {3, 4, 3}, {4, 4, 4}, {2, 1, 1}}) {
    const Tunings tunings{fmt::format("fabric.link_width={}", link),
                          fmt::format("ramp.width={}", ramp)};
    EXPECT_EQ(cycles_for_600(layout, kernel, tunings), 600 / rate) << link << ' ' << ramp;
  }
}

// Two senders and two receivers, whose colors share the link in the middle.
TEST(WideLinks, AreSharedBetweenColors) {
  const std::string layout = R"(let c = color()  let d = color()
    code(union(paint(tile(0 0) c [C>R]) paint(rect(1 0 2 1) c [L>R]) paint(tile(3 0) c [L>C])
               paint(tile(1 0) d [C>R]) paint(tile(2 0) d [L>C])) 'main [s:c t:d]))";
  const std::string kernel = R"(sp socket s, t; let k in [0, N);
    main {
      xp x = column_id[0];
      if (x == 0) ∀k s[] <- a[k];
      if (x == 1) ∀k t[] <- a[k];
      if (x == 2) ∀k a[k] <- t[];
      if (x == 3) ∀k a[k] <- s[];
    })";
  for (const int width : {1, 2, 3, 4}) {
    EXPECT_EQ(cycles_for_600(layout, kernel, {fmt::format("fabric.link_width={}", width)}),
              2 * 600 / width);
  }
}

TEST(WideLinks, AreRefusedIfTheirBuffersWouldBeTooLarge) {
  const std::string layout = "code(tile() 'main [])";
  // An output queue holds (8 + 2) × 2 wavelets, and its router's buffer the rest of 255.
  EXPECT_EQ(refusal_of(layout, "main {}", {"fabric.link_width=5", "fabric.buffer=47"}), "");
  EXPECT_THAT(refusal_of(layout, "main {}", {"fabric.link_width=4", "fabric.buffer=59"}),
              testing::HasSubstr("`fabric.link_width`"));
}

/// The last of 9 PEs in a line sends a value to the first.
Agreed send_back(bool is_row, const std::string& route, const Tunings& tunings) {
  return {fmt::format("let c = color() code(union({} {}) 'main [s:c])",
                      is_row ? "rect(0 0 9 1)" : "rect(0 0 1 9)", route),
          R"(sp socket s; sp got;
             main { xp place = row_id[0] + column_id[0];
                    if (place == 8) s[] <- 7;
                    if (place == 0) { got = s[]; ∀i in [0, 50) got = got / 1; } })",
          tunings};
}

TEST(WrappedEdges, MakeOneHopOfEight) {
  const Tunings slow{"fabric.hop_cycles=50"};
  const Cycle across =
      send_back(true, "paint(tile(8 0) c [C>L]) paint(rect(1 0 7 1) c [R>L]) paint(tile() c [R>C])",
                slow)
          .outcome.cycles;
  for (const bool is_row : {true, false}) {
    const std::string route = is_row ? "paint(tile(8 0) c [C>R]) paint(tile() c [L>C])"
                                     : "paint(tile(0 8) c [C>U]) paint(tile() c [D>C])";
    const Agreed round =
        send_back(is_row, route, {slow[0], is_row ? "fabric.wrap_x=1" : "fabric.wrap_y=1"});
    EXPECT_EQ(round.outcome.cycles, across - 7 * 50);
    EXPECT_EQ(round.outcome.wavelet_hops, 1);
    EXPECT_EQ(round.value({}, "got"), 7);
    EXPECT_THAT(round.image.diagnostics, testing::IsEmpty());

    const Agreed other_way =
        send_back(is_row, route, {is_row ? "fabric.wrap_y=1" : "fabric.wrap_x=1"});
    EXPECT_EQ(other_way.outcome.ending, Ending::deadlock);
  }
}

TEST(WrappedEdges, CanCloseARoutingLoop) {
  const std::string layout = "let c = color() code(paint(rect(0 0 3 1) c [L>R]) 'main [])";
  EXPECT_EQ(refusal_of(layout, "main {}", {}), "");
  EXPECT_THAT(refusal_of(layout, "main {}", {"fabric.wrap_x=1"}),
              testing::HasSubstr("circle for ever"));
}

/// Every PE of a row sends N values, and the first gets what the routers make of them.
std::string combining_row(int pes, const char* how) {
  return fmt::format(R"(let c = color()
    code(union(paint(tile() c [CR>C ; combine={1}]) paint(rect(1 0 {0} - 1 1) c [R|CR>L ; combine={1}]))
         'main [s:c]))",
                     pes, how);
}
constexpr auto combining_kernel = R"(sp socket s; let k in [0, N);
  main {
    sp own = column_id[0] + 1;
    ∀k a[k] = own;
    a[1] = -own;
    parallel { ∀k s[] <- a[k]; ∀k in [0, N * (column_id[0] == 0)) b[k] <- s[]; }
  })";

TEST(Adders, TakeOneHopForEachFurtherPe) {
  const auto run = [](int pes, const char* how) {
    return Agreed(combining_row(pes, how),
                  std::string("xp const N = 2; sp a[N], b[N];") + combining_kernel,
                  {"fabric.adder=1"});
  };
  const Agreed sums = run(20, "sum");
  EXPECT_EQ(sums.outcome.cycles - run(10, "sum").outcome.cycles,
            10 * sums.image.machine.fabric.hop_cycles);
  EXPECT_EQ(sums.value({}, "b", 0), 210);
  EXPECT_EQ(sums.value({}, "b", 1), -210);
  EXPECT_THAT(sums.image.diagnostics, testing::IsEmpty());
  EXPECT_EQ(sums.outcome.counts.all.flops, 2 * 19);
  for (const auto& [how, first, second] : {std::tuple{"max", 20, -1}, {"min", 1, -20}}) {
    const Agreed extremes = run(20, how);
    EXPECT_EQ(extremes.value({}, "b", 0), first);
    EXPECT_EQ(extremes.value({}, "b", 1), second);
  }
}

TEST(Adders, AreNeededByARouteThatCombinesAndCannotServeASwap) {
  EXPECT_THAT(refusal_of(combining_row(3, "sum"), "sp socket s; main {}", {}),
              testing::HasSubstr("`fabric.adder`"));
  EXPECT_THAT(refusal_of(combining_row(3, "mean"), "sp socket s; main {}", {}),
              testing::HasSubstr("one of `sum`"));
  EXPECT_THAT(refusal_of("let c = color() let d = color() code(colorpair(paint(tile() c [CRXL ; "
                         "combine=sum]) c d) 'main [])",
                         "main {}", {"fabric.adder=1"}),
              testing::HasSubstr("cannot swap"));
}

TEST(LargeMemory, HoldsDataWhereTheRegistersWereAndProgramsStillFindThose) {
  const std::string layout = "let c = color() code(paint(rect(0 0 1 3) c [C>C]) 'main [s:c])";
  const std::string kernel = R"(
    u16 counter[1] address(0x7b30), control[1] address(0x7b34), scratch[1] address(0x7f00);
    sp socket s; sp a[24000], total, elapsed;
    main {
      scratch[0] = 2;
      control[0] = 4;
      ∀k in [0, 24000) a[k] = row_id[0];
      elapsed = counter[0];
      parallel { ∀k in [15000, 24000) s[] <- a[k]; ∀k in [15000, 24000) a[k - 15000] += s[]; }
      ∀k in [0, 24000) total += a[k];
      total *= scratch[0];
    })";
  EXPECT_THAT(refusal_of(layout, "import id_registers;" + kernel, {}),
              testing::HasSubstr("words of memory"));
  for (const Tunings& tunings : {Tunings{"core.memory_words=49152"},
                                 Tunings{"core.memory_words=49152", "registers.row_id=0xf000"}}) {
    const Agreed run(layout, kernel, tunings);
    EXPECT_EQ(run.value({0, 2}, "total"), 2 * 2 * (24000 + 9000));
    EXPECT_GE(run.value({}, "elapsed"), 24000 / run.image.machine.vector.move_rate);
  }
}

}  // namespace
}  // namespace weft
