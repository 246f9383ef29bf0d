#include <fmt/core.h>

#include <random>

#include "arrays/array_files.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using Solve = InScratchFolder;

void expect_clean_match(const Reply& reply) {
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.at("/solve/matches_host"), "true");
  EXPECT_EQ(reply.at("/diagnostics"), "[]");
}

TEST_F(Solve, GivesThePublishedAnswerInAllFiveCases) {
  struct Case {
    std::string name, options;
    int sweeps;
    std::string stop;
    double residual;
  };
  for (const auto& [name, options, sweeps, stop, residual] :
       std::vector<Case>{{"tutorial", "--grid 3x3 --tol2 2726.2", 8, "converged", 2574.73},
                         {"w4h3", "--grid 4X3 --tol2 36349.7", 3, "converged", 26778.1},
                         {"w4h2", "--grid 4×2 --tol2 18677.8", 4, "converged", 15016.5},
                         {"w2h2", "--block 4 --tol2 3911.75", 3, "converged", 2930.34},
                         {"maxit", "--tol2 2726.2 --maxit 5", 5, "maxit", 3977.16}}) {
    SCOPED_TRACE(name);
    const Reply reply = weft(
        fmt::format("solve {} --u0 {} --out u.npy --json -", options, poisson(name + "-u0.npy")));
    expect_clean_match(reply);
    EXPECT_EQ(reply.number("/solve/sweeps"), sweeps);
    EXPECT_EQ(reply.at("/solve/stop"), stop);
    EXPECT_EQ(reply.at("/host/stop"), stop);
    EXPECT_NEAR(reply.number("/solve/residual"), residual, 1e-4 * residual);
    EXPECT_TRUE(read_array("u.npy") == read_array(poisson(name + "-u.npy")));

    const Reply experiment = weft("run poisson/" + name);
    EXPECT_EQ(experiment.code, 0);
    EXPECT_EQ(experiment.err, "");
  }
}

TEST_F(Solve, RunsTheTutorialByDefaultWithinItsBudget) {
  const Reply reply = weft("solve --json -");
  expect_clean_match(reply);
  EXPECT_EQ(reply.at("/fabric"), R"({"height":5,"width":5})");
  EXPECT_EQ(reply.number("/solve/sweeps"), 8);
  EXPECT_EQ(reply.number("/budget/colors"), 13);
  EXPECT_EQ(reply.number("/budget/input_queues"), 7);
  EXPECT_EQ(reply.number("/budget/output_queues"), 7);
  EXPECT_EQ(reply.number("/budget/microthreads"), 8);
  EXPECT_THAT(weft("solve").out, says("8, converged", "2574.73", "exchange", "update", "allreduce",
                                      "agrees bit for bit", "modelled", "measured"));

  const Reply refused = weft("solve --machine wse2");
  EXPECT_EQ(refused.code, 2);
  EXPECT_THAT(refused.err, says("output queues", "7", "6"));
}

TEST_F(Solve, MatchesTheHostOnRandomGridsBlocksAndSources) {
  std::mt19937 random(7);
  const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
  const auto write_field = [&](const char* file, const Shape& shape) {
    std::vector<float> values(element_count(shape));
    for (float& value : values) value = std::uniform_real_distribution(-9.0F, 9.0F)(random);
    write_array(file, Array::of(values, shape));
  };
  for (int round = 0; round < 25; ++round) {
    const std::size_t w = up_to(6), h = up_to(6), bx = up_to(20), by = up_to(20);
    write_field("u0.npy", {h * by, w * bx});
    write_field("f.csv", {h * by, w * bx});
    const std::string line =
        fmt::format("solve --grid {}x{} --u0 u0.npy --f f.csv --maxit {} --json -", w, h, up_to(6));
    SCOPED_TRACE(fmt::format("{} with blocks of {}x{}", line, bx, by));
    expect_clean_match(weft(line));
  }
}

TEST_F(Solve, RunsOnThinAndOddGridsAndNamesTheRuleForOthers) {
  for (const std::string sizes :
       {"1x1 --block 1", "1x7", "7x1", "13x5 --block 1x9", "2x2 --block 48"}) {
    SCOPED_TRACE(sizes);
    expect_clean_match(weft("solve --maxit 3 --json - --grid " + sizes));
  }
  EXPECT_THAT(weft("solve --grid 100000x100000").err, says("error[fabric-too-large]", "762"));
  EXPECT_THAT(weft("solve --block 60").err, says("error[", "memory"));
  EXPECT_THAT(weft("solve --grid 0x3").err, says("error[bad-option]", "each from 1"));
}

TEST_F(Solve, HasALayoutThatRunsOnALonePeWithNoWarning) {
  write("e.toml", "format = 1\nlayout = 'jacobi.paint'\ninputs.grid.params.maxit = 2");
  const Reply reply = weft("run e.toml W=1 H=1");
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.err, "");
}

TEST_F(Solve, CountsMoreSweepsThanSixteenBitsHold) {
  const Reply reply = weft("solve --grid 1x1 --block 1 --tol2 -1 --maxit 66000 --json -");
  expect_clean_match(reply);
  EXPECT_EQ(reply.number("/solve/sweeps"), 66000);
}

TEST_F(Solve, TestsConvergenceOnlyAsOftenAsItIsTold) {
  const Reply reply = weft("solve --check-every 3 --json -");
  expect_clean_match(reply);
  EXPECT_EQ(reply.number("/solve/sweeps"), 9);
  EXPECT_EQ(reply.at("/phases/2/name"), "allreduce");
  EXPECT_EQ(reply.number("/phases/2/count"), 3);
  expect_clean_match(weft("solve --check-every 4 --maxit 6 --json -"));
  expect_clean_match(weft("solve --maxit 0 --json -"));
}

TEST_F(Solve, NeverCallsDivergenceConvergence) {
  for (const std::string start : {"nan", "inf", "1e30"}) {
    const Reply reply = weft("solve --tol2 1e30 --maxit 3 --json - --u0 " + start);
    EXPECT_EQ(reply.code, 1);
    EXPECT_EQ(reply.at("/solve/stop"), "diverged");
    EXPECT_EQ(reply.at("/solve/residual"), "null");
    EXPECT_EQ(reply.at("/diagnostics/0/code"), "diverged");
  }
}

TEST_F(Solve, RefusesAFieldThatDoesNotFitTheGrid) {
  const Reply reply = weft("solve --grid 5x3 --u0 " + poisson("tutorial-u0.npy"));
  EXPECT_EQ(reply.code, 2);
  EXPECT_THAT(reply.err, says("wrong-shape", "(12, 12)", "5x3"));
}

TEST_F(Solve, TakesAUsersKernelAndLayoutUnderAnyName) {
  write_variant("lab/my-solver.w", "kernels/jacobi.w", "phase \"update\"", "phase \"relax\"");
  write_variant("mine.paint", "layouts/jacobi.paint", " CHECK_EVERY:CHECK_EVERY", "");
  std::string without_parameter = contents("mine.paint");
  write("mine.paint", without_parameter.replace(without_parameter.find("CHECK_"), 5, "OTHER"));
  const Reply reply = weft("solve --kernel lab/my-solver.w --layout mine.paint --json -");
  expect_clean_match(reply);
  EXPECT_EQ(reply.at("/phases/1/name"), "relax");

  write_variant("bad.w", "kernels/jacobi.w", "sweeps += 1", "swept += 1");
  EXPECT_THAT(weft("solve --kernel bad.w").err, says("bad.w:", "swept"));
  write_variant("nameless.paint", "layouts/jacobi.paint", "name('grid)", "name('mesh)");
  EXPECT_THAT(weft("solve --layout nameless.paint").err, says("solver-contract", "grid.u"));
}

TEST_F(Solve, CatchesEachWayInWhichAKernelCanBeWrong) {
  const std::vector<std::array<std::string, 3>> cases{
      {"0.25 * v", "0.2500001 * v", "the field is not the host's"},
      {"= allreduce(change)", "= 1.001 * allreduce(change)", "on the host"},
      {"residual <= params.tol2", "residual <= 2 * params.tol2", "claim convergence"},
      {"stop = CONVERGED", "stop = MAXIT", "claim to have reached maxit"},
      {"stop = CONVERGED", "stop = column_id[0] == 3 ? MAXIT : CONVERGED", "2 on PE (3, 1)"},
      {"if (stop == RUNNING) stop = MAXIT", "if (row_id[0] == 2) sweeps += 1", "9 on PE (1, 2)"},
      {"if (stop == RUNNING) stop = MAXIT", "sweeps = 51", "maxit is 50"},
  };
  for (const auto& [right, wrong, message] : cases) {
    write_variant("wrong.w", "kernels/jacobi.w", right, wrong);
    const Reply reply = weft("solve --kernel wrong.w --json -");
    EXPECT_EQ(reply.code, 1) << wrong;
    EXPECT_EQ(reply.at("/solve/matches_host"), "false");
    EXPECT_THAT(reply.err, says("error[host-mismatch]", message));
  }
}

TEST_F(Solve, CatchesPesThatTestTheirOwnPartialSums) {
  write_variant("own.w", "kernels/jacobi.w", "allreduce(change)", "change");
  const Reply together = weft("solve --kernel own.w --u0 5 --tol2 40");
  EXPECT_EQ(together.code, 1);
  EXPECT_THAT(together.err, says("host-mismatch", "claim convergence"));

  const Reply apart = weft("solve --kernel own.w --tol2 1500 --u0 " + poisson("tutorial-u0.npy"));
  EXPECT_EQ(apart.code, 3);
  EXPECT_THAT(apart.err, says("error[deadlock]", "own.w:"));
}

TEST_F(Solve, WarnsOfAKernelThatStopsLate) {
  write_variant("late.w", "kernels/jacobi.w", "% CHECK_EVERY", "% 5");
  const Reply reply = weft("solve --kernel late.w");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.err, says("warning[late-stop]", "10 sweeps", "after 8"));
}

TEST_F(Solve, WarnsThatTheResidualUnderflowedAndTheHostWentOn) {
  const Reply reply = weft("solve --u0 0 --f 1e-24 --maxit 600");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.err, says("warning[early-stop]", "underflowed", "after 1 sweep", "went on"));
  EXPECT_THAT(reply.out, testing::AllOf(says("WENT ON"), testing::Not(says("agrees"))));
  EXPECT_THAT(weft("solve --u0 0 --f 1e-24 --maxit 1").err, says("underflowed"));
  EXPECT_EQ(weft("solve --u0 0 --f 0").err, "");
}

TEST_F(Solve, AccountsForEveryCycleOfEveryPe) {
  const Reply reply = weft("solve --json -");
  EXPECT_EQ(reply.number("/pes"), 21);
  double all = 0;
  for (const std::string part : {"busy", "stalled", "idle"}) {
    EXPECT_GE(reply.number("/usage/" + part + "/min"), 0);
    EXPECT_GT(reply.number("/usage/" + part + "/total"), 0);
    all += reply.number("/usage/" + part + "/total");
  }
  EXPECT_EQ(all, 21 * reply.number("/cycles"));
}

TEST_F(Solve, DoesNotDependOnLuckyTiming) {
  const Reply reply = weft("solve --shake 3 --json -");
  expect_clean_match(reply);
  EXPECT_EQ(reply.at("/shake"), R"({"changed":false,"runs":3})");
}

}  // namespace
}  // namespace weft::cli
