#include "engine/engine.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <filesystem>
#include <fstream>

#include "base/support.hpp"
#include "fabric/journal.hpp"
#include "support/plain_stepper.hpp"
#include "support/thread_ranks.hpp"
#include "support/toolchain.hpp"

namespace weft {
namespace {

using engine::Ending;

Image on_grid(int width, int height, const std::string& kernel) {
  return test::build({.layout = "code(rect(0 0 W H) 'main [])",
                      .files = {{"main.w", "xp ids[2] address(0x7c45);\n" + kernel}},
                      .parameters = {{"W", std::to_string(width)}, {"H", std::to_string(height)}}});
}

TEST(Engine, FinishesWithinALimitOfExactlyItsCycles) {
  const Image image = on_grid(1, 1, "sp a[100]; main { ∀i in [0, 100) a[i] += 1; }");
  const Cycle cycles = engine::run(image, {}).cycles;
  EXPECT_EQ(engine::run(image, {}, {.max_cycles = cycles}).ending, Ending::finished);
  const engine::Outcome cut = engine::run(image, {}, {.max_cycles = cycles - 1});
  EXPECT_EQ(cut.ending, Ending::cycle_limit);
  EXPECT_EQ(cut.cycles, cycles - 1);
}

TEST(Engine, ReportsNothingFromBeyondTheLimit) {
  const Image image = on_grid(1, 1, "sp x = 1, y = 3; x = x / y; print(x); assert(x > 1);");
  const engine::Outcome outcome = engine::run(image, {}, {.max_cycles = 2});
  EXPECT_EQ(outcome.ending, Ending::cycle_limit);
  EXPECT_TRUE(outcome.prints.empty());
}

TEST(Engine, LetsAPeComputeForBillionsOfCyclesWhileAnotherWaits) {
  const Image image =
      test::build({.layout = "let c = color() union(code(paint(tile() c [C>R]) 'main [s:c SENDS:1])"
                             "code(paint(tile(1 0) c [L>C]) 'main [s:c SENDS:0]))",
                   .files = {{"main.w",
                              "xp param SENDS; sp socket s; sp x = 2, d = 1;\n"
                              "main { phase \"all\" if (SENDS) { s[] <- 1; ∀i in [0, 5000000) x = "
                              "x / d + 0 * d; s[] <- x; }"
                              "else { x = s[]; x += s[]; assert(x == 3); } }"}},
                   .tunings = {"scalar.divide=1000"}});
  const engine::Outcome outcome = engine::run(image, {});
  EXPECT_EQ(outcome.ending, Ending::finished);
  EXPECT_GT(outcome.phases[0].last.min, Cycle{1} << 32);
  EXPECT_GT((outcome.usage[{1, 0}].stalled), Cycle{1} << 32);
}

TEST(Engine, ReportsTheEarliestFaultWithTheStateOfItsCycle) {
  const Image image = on_grid(3, 3, R"(i32 n; sp a[1];
    main { forever { n += 1; if (n == 900 - 100 * min(ids[0], 1) && ids[1] > 0) a[n] = 1; } })");
  const engine::Outcome outcome = engine::run(image, {});
  ASSERT_EQ(outcome.ending, Ending::fault);
  EXPECT_EQ(outcome.fault->pe, (Coord{1, 1}));
  EXPECT_EQ(outcome.fault->value, 800);
  EXPECT_EQ(test::read_symbol(image, outcome, {0, 0}, "n"), (std::vector<Word>{800, 0}));
  EXPECT_EQ(test::differences_from_plain(image), "");
}

TEST(Engine, StopsOnEveryRankWhenOneIsInterrupted) {
  const Image image = on_grid(2, 4, "i32 n; forever n += 1;");
  test::on_ranks(2, [&](engine::Ranks& ranks) {
    std::atomic<bool> stop = false;
    const auto progress = [&](Cycle cycle) { stop = ranks.rank() == 1 && cycle > 100'000; };
    const engine::Outcome outcome = engine::run(
        image, {}, {.threads = 1, .stop = &stop, .progress = progress, .ranks = &ranks});
    EXPECT_EQ(outcome.ending, Ending::interrupted);
    EXPECT_GT(outcome.cycles, 100'000);
    for (const Usage& usage : outcome.usage.cells) {
      EXPECT_EQ(usage.busy + usage.stalled + usage.idle, outcome.cycles);
    }
  });
}

TEST(Engine, KeepsTheEarliestPrintsAndCountsTheRest) {
  const Image image = on_grid(1, 2, "main { ∀i in [0, 150000) print(i); }");
  const engine::Outcome outcome = engine::run(image, {});
  ASSERT_EQ(outcome.prints.size(), fabric::max_prints);
  EXPECT_EQ(outcome.prints.back().text, "49999");
  EXPECT_EQ(outcome.prints_left_out, 200'000);
}

TEST(Engine, RefusesAFabricLargerThanMemoryBeforeLoadingIt) {
#ifdef WEFT_SANITIZED
  GTEST_SKIP() << "AddressSanitizer cannot work under a cap on address space";
#endif
  const Image image = on_grid(762, 1172, "sp a[12000]; main { a[0] = 1; }");
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  const rlimit capped{rlim_t{16} << 30, usual.rlim_max};
  setrlimit(RLIMIT_AS, &capped);
  const std::string refusal = refusal_of([&] { engine::run(image, {}); });
  setrlimit(RLIMIT_AS, &usual);
  EXPECT_THAT(refusal,
              testing::HasSubstr("error[fabric-memory]: this 762 × 1172 fabric needs 40."));
  EXPECT_THAT(refusal, testing::HasSubstr("mpirun"));
}

TEST(Engine, CarriesHostStreamsThroughBackPressure) {
  const Image image =
      test::build({.layout = "let a = color() let b = color()\n"
                             "union(paint(rect(0 0 1 5) a [D>U]) paint(rect(1 0 1 6) b [U>D]) "
                             "paint(tile(1 6) b [L>D])"
                             "paint(tile(0 5) a [D>U]) code(paint(paint(tile(0 6) a [D>C]) b "
                             "[C>R]) 'main [a:a b:b]))",
                   .files = {{"main.w", "u32 socket a, b; forever b[] <- a[] * 3;"}}});
  const auto color = [&](const char* name) {
    return static_cast<Color>(std::ranges::find(image.color_names, name) -
                              image.color_names.begin());
  };
  weft::Setup setup{.inputs = {{{{0, 0}, Port::down, color("a")}}},
                    .outputs = {{{1, 0}, Port::down, color("b")}}};
  std::vector<std::uint32_t> tripled;
  for (std::uint32_t word = 0; word < 100; ++word) {
    setup.inputs[0].words.push_back(word);
    tripled.push_back(3 * word);
  }
  const engine::Outcome outcome = engine::run(image, setup);
  EXPECT_EQ(outcome.ending, Ending::finished);
  EXPECT_EQ(outcome.outputs[0], tripled);
  EXPECT_EQ(test::differences_from_plain(image, setup), "");
}

TEST(Engine, KeepsTbbAndMpiInOneFileEach) {
  const auto includers = [](const std::string& header) {
    std::vector<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator("sim")) {
      std::string text;
      if (entry.is_regular_file()) std::getline(std::ifstream(entry.path()), text, '\0');
      if (text.find("#include <" + header) != std::string::npos) files.push_back(entry.path());
    }
    return files;
  };
  EXPECT_THAT(includers("tbb/"), testing::ElementsAre("sim/engine/workers.cpp"));
  EXPECT_THAT(includers("mpi.h"), testing::ElementsAre("sim/engine/ranks/mpi_ranks.cpp"));
}

}  // namespace
}  // namespace weft
