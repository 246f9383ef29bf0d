#include "commands/collective/collective.hpp"

#include <fmt/core.h>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using namespace commands;

using Collective = InScratchFolder;

TEST_F(Collective, ReportsItsCyclesBesideTheModelAndTheBound) {
  const std::string line =
      "collective reduce --algorithm chain --grid 10x1 --length 100 --machine wse2";
  const Reply reply = weft(line + " --json -");
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.at("/collective/correct"), "true");
  EXPECT_EQ(reply.number("/collective/model_cycles"), 2 + 100 + 6 * 9);
  EXPECT_EQ(reply.number("/collective/lower_bound_cycles"), 99 + 9 + 4);
  EXPECT_EQ(reply.number("/collective/cycles"), reply.number("/cycles"));
  EXPECT_EQ(reply.number("/collective/model_stages/0/hops"), 900);
  EXPECT_THAT(weft(line).out, says("correct on the root", "lower bound", "contention C"));
}

TEST_F(Collective, ReportsItsReductionItsRootAndWhatAutoChose) {
  const Reply rooted = weft("collective reduce --grid 5x3 --reduction min --root 3,1 --json -");
  EXPECT_EQ(rooted.at("/collective/correct"), "true");
  EXPECT_THAT(rooted.at("/collective/reduction"), says("min"));
  EXPECT_EQ(rooted.number("/collective/root/x"), 3);
  EXPECT_EQ(rooted.number("/collective/root/y"), 1);
  EXPECT_THAT(rooted.at("/collective/chosen_algorithm"), says("auto"));
  EXPECT_THAT(weft("collective allreduce --grid 2x1 --length 4000").out,
              says("by `auto`, which chose `ring`"));
}

TEST_F(Collective, SaysWhenItTakesTheSlowerRing) {
  const std::string line = "collective allreduce --algorithm ring --grid 4x4 --length 100";
  EXPECT_THAT(weft(line + " --tune fabric.colors=8").out,
              says("correct on every PE", "slower one of ring.w"));
  EXPECT_THAT(weft(line).out, testing::Not(says("ring.w")));
}

TEST_F(Collective, ASweepTakesEachRootWhole) {
  const Reply reply = weft(
      "sweep collective reduce --algorithm chain --grid 9x1 --root 0,0 --root 4,0 "
      "--reduction max,min --json -");
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.number("/sweep/points"), 4);
  EXPECT_LT(reply.number("/sweep/rows/3/cycles"), reply.number("/sweep/rows/0/cycles"));
}

TEST_F(Collective, GivesNoVerdictOnARunThatWasCutShort) {
  const Reply reply = weft("collective allreduce --length 100 --max-cycles 20 --json -");
  EXPECT_EQ(reply.code, 5);
  EXPECT_THAT(reply.out, testing::Not(says("\"correct\"")));
}

TEST_F(Collective, RefusesWhatCannotBeRun) {
  for (const auto& [line, complaint] : std::initializer_list<std::pair<std::string, std::string>>{
           {"collective reduce --algorithm ring", "bad-collective"},
           {"collective broadcast --algorithm ring", "ask for `allreduce`"},
           {"collective reduce --algorithm tree --group 4", "only `two-phase` has groups"},
           {"collective gather", "reduce, broadcast, allreduce, all-gather"},
           {"collective barrier --algorithm ring", "no barrier"},
           {"collective all-gather --algorithm star", "ask for `ring` or `auto`"},
           {"collective all-to-all --algorithm ring", "ask for `chain` or `auto`"},
           {"collective all-to-all --length 7000", "two arrays"},
           {"collective all-to-all --grid 700x700", "from all 490000 PEs"},
           {"collective broadcast --reduction max", "--reduction is for"},
           {"collective reduce --reduction product", "sum, max or min"},
           {"collective reduce --root 3", "X,Y"},
           {"collective reduce --grid 4x2 --root 4,1", "outside the grid"},
           {"collective reduce --grid 4x2 --root 3,2", "outside the grid"},
           {"collective reduce --grid 4x2 --root=-1,0", "outside the grid"},
           {"collective allreduce --algorithm in-router", "`fabric.adder` is 0"},
           {"collective allreduce --algorithm in-router --grid 1x1", "`fabric.adder` is 0"},
           {"solve --allreduce in-router", "`fabric.adder` is 0"},
           {"collective reduce --algorithm trees", "two-phase, auto"},
           {"collective reduce --length 0", "--length"},
           {"collective reduce --length 2000000000", "collective-length"},
           {"collective reduce --grid 763x1", "fabric-too-large"},
           {"solve --allreduce trees", "snake, in-router or scalar"},
           {"solve --allreduce tree --kernel fast", "the fast kernel has its own allreduce"},
           {"solve --allreduce tree --layout corner", "a layout has its own allreduce"}}) {
    const Reply reply = weft(line);
    EXPECT_EQ(reply.code, 2) << line;
    EXPECT_THAT(reply.err, says(complaint)) << line;
  }
}

TEST_F(Collective, TakesAnyLengthThatFitsBesideItsCode) {
  const std::string line = "collective allreduce --grid 3x2 --length ";
  const auto code_words = weft(line + "100 --json -").number("/budget/memory_words") - 200;
  const int most = (24'576 - static_cast<int>(code_words)) / 2;
  EXPECT_EQ(weft(line + std::to_string(most)).code, 0);
  EXPECT_THAT(weft(line + std::to_string(most + 1)).err, says("collective-length"));
}

TEST_F(Collective, EveryAlgorithmServesTheSolversAndTheExample) {
  for (const std::string_view name : algorithm_names) {
    const std::string algorithm(name);
    const bool in_router = name == to_string(Algorithm::in_router);
    for (const std::string problem :
         {"--grid 1x1 --maxit 2", "--grid 1x5 --maxit 3", "--grid 7x5 --tol2 3e3",
          "--grid 6x2 --method sor --maxit 4 --machine wse2"}) {
      SCOPED_TRACE(testing::Message() << algorithm << ' ' << problem);
      const Reply reply =
          weft(fmt::format("solve --strict --shake 1 --json - --allreduce {} {}{}", algorithm,
                           problem, in_router ? " --tune fabric.adder=1" : ""));
      EXPECT_EQ(reply.at("/solve/matches_host"), "true");
      EXPECT_EQ(reply.code, 0);
      EXPECT_EQ(reply.err, "");
    }
    if (in_router) continue;  // It has a library of its own.
    const Reply example = weft("run allreduce ALGORITHM=" + algorithm);
    EXPECT_EQ(example.code, 0) << algorithm;
    EXPECT_EQ(example.err, "") << algorithm;
  }
}

TEST_F(Collective, TheSolverSumsByTheAlgorithmThatIsNamed) {
  const auto cycles = [](const std::string& options) {
    return weft("solve --grid 40x1 --maxit 1 --json -" + options).number("/cycles");
  };
  EXPECT_EQ(cycles(" --allreduce scalar"), cycles(""));
  EXPECT_LT(cycles(" --allreduce chain"), cycles(""));
  EXPECT_LT(cycles(" --allreduce tree"), cycles(" --allreduce chain"));
  EXPECT_LT(cycles(" --allreduce in-router --tune fabric.adder=1"), cycles(" --allreduce auto"));

  write_variant("mine.w", "kernels/jacobi.w", "sp residual;", "sp residual, spare;");
  EXPECT_EQ(cycles(" --allreduce tree --kernel mine.w"), cycles(" --allreduce tree"));
}

TEST(CollectivesPage, HasTheFiguresOfRealRuns) {
  std::string page = contents("docs/collectives.md");
  std::erase(page, ',');
  for (const std::string_view algorithm : algorithm_names) {
    std::string row = fmt::format("| `{}` |", algorithm);
    std::string bounds = "| Lower bound |";
    for (const char* size :
         {"64x1 --length 1", "64x1 --length 32", "64x1 --length 1024", "16x16 --length 32"}) {
      const Reply reply = weft(
          fmt::format("collective allreduce --threads 1 --json - --algorithm {} --grid {}{}",
                      algorithm, size, algorithm == "in-router" ? " --tune fabric.adder=1" : ""));
      row += fmt::format(" {} ({}) |", reply.at("/collective/cycles"),
                         reply.at("/collective/model_cycles"));
      bounds += fmt::format(" {} |", reply.at("/collective/lower_bound_cycles"));
    }
    EXPECT_NE(page.find(row), std::string::npos) << row;
    if (algorithm == "in-router") continue;  // An adder lowers the bound.
    EXPECT_NE(page.find(bounds), std::string::npos) << bounds;
  }
}

TEST(CollectivesPage, HasTheFiguresOfTheOtherOperations) {
  std::string page = contents("docs/collectives.md");
  std::erase(page, ',');
  for (const std::string_view operation : operation_names) {
    std::string row = fmt::format("| `{}` |", operation);
    for (const char* size : {"64x1 --length 32", "64x1 --length 1024", "8x8 --length 1024"}) {
      const Reply reply =
          weft(fmt::format("collective {} --threads 1 --json - --grid {}", operation, size));
      row += fmt::format(" {} ({}) |", reply.at("/collective/cycles"),
                         reply.at("/collective/lower_bound_cycles"));
    }
    EXPECT_NE(page.find(row), std::string::npos) << row;
  }
}

}  // namespace
}  // namespace weft::cli
