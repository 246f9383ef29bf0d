// weft solve with boundaries, --rtol, conjugate gradients and --plot. tests/host/numpy_test.py
// checks the answers themselves.
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using Tolerance = InScratchFolder;

class EveryMethod : public InScratchFolder, public testing::WithParamInterface<std::string> {
 protected:
  static Reply run(const std::string& options) {
    return weft("solve --threads 1 --json - --method " + GetParam() + ' ' + options);
  }
};
INSTANTIATE_TEST_SUITE_P(Tolerance, EveryMethod,
                         testing::Values("jacobi", "sor", "cg", "pipelined-cg"));

TEST_P(EveryMethod, IsDoneAtOnceWithAZeroRightHandSide) {
  const Reply reply = run("--grid 3x2 --u0 0 --f 0 --rtol 1e-4");
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.at("/solve/stop"), "converged");
  EXPECT_EQ(reply.number("/solve/sweeps"), 0);
  EXPECT_EQ(reply.number("/solve/relative_residual"), 0);
}

TEST_P(EveryMethod, SaysBeforeAndAfterThatAToleranceIsOutOfReach) {
  const Reply reply = run("--grid 3x2 --rtol 1e-12");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.err, says("below what f32 can reach", "warning[stalled]"));
  EXPECT_EQ(reply.at("/solve/stop"), "stalled");
  EXPECT_LT(reply.number("/solve/relative_residual"), 1e-5);
  EXPECT_LT(reply.number("/solve/sweeps"), 500);
  EXPECT_EQ(run("--grid 3x2 --rtol 1e-12 -q").err, "");
}

TEST_P(EveryMethod, IsNotMisledByValuesTooSmallOrTooLargeToSquare) {
  const double sweeps = run("--grid 3x2 --u0 0 --f 1 --rtol 1e-4").number("/solve/sweeps");
  for (const std::string source : {"1e-30", "1e30"}) {
    const Reply reply = run("--grid 3x2 --u0 0 --rtol 1e-4 --f " + source);
    EXPECT_EQ(reply.code, 0) << reply.err;
    EXPECT_NEAR(reply.number("/solve/sweeps"), sweeps, 1);
    EXPECT_LE(reply.number("/solve/relative_residual"), 1e-4);
  }
}

TEST_P(EveryMethod, SaysThatAFieldWhichOverflowsHasDiverged) {
  const Reply reply = run("--grid 3x2 --u0 3e38 --f 3e38 --rtol 1e-4");
  EXPECT_EQ(reply.code, 1);
  EXPECT_EQ(reply.at("/solve/stop"), "diverged");
}

TEST_P(EveryMethod, StopsAtWhicheverLimitComesFirst) {
  const std::string problem = "--grid 3x3 --rtol 1e-4 ";
  const auto sweeps = static_cast<int>(run(problem).number("/solve/sweeps"));
  EXPECT_EQ(run(problem + "--maxit " + std::to_string(sweeps)).at("/solve/stop"), "converged");
  for (const int maxit : {0, sweeps - 1}) {
    const Reply cut = run(problem + "--maxit " + std::to_string(maxit));
    EXPECT_EQ(cut.code, 0) << cut.err;
    EXPECT_EQ(cut.at("/solve/stop"), "maxit");
  }
  const Reply early = run(problem + "--tol2 1");
  EXPECT_EQ(early.code, 0) << early.err;
  EXPECT_THAT(early.err, says("warning[early-stop]"));
  EXPECT_EQ(static_cast<int>(run(problem + "--check-every 7").number("/solve/sweeps")) % 7, 0);
}

TEST_P(EveryMethod, HoldsUnderOtherTimings) {
  const Reply reply = run("--grid 3x2 --block 13x15 --rtol 0.1 --strict --shake 2");
  EXPECT_EQ(reply.code, 0) << reply.err;
}

TEST_P(EveryMethod, StallsOnItsWayToAnAnswerOfZero) {
  const Reply reply = run("--grid 2 --f 0 --rtol 1e-30");
  EXPECT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.at("/solve/stop"), "stalled");
}

TEST_P(EveryMethod, WarnsOfAResidualThatUnderflows) {
  const Reply reply = run("--grid 2 --u0 0 --f 1e-24");
  EXPECT_EQ(reply.code, 0) << reply.err;
  EXPECT_THAT(reply.err, says("the residual underflowed"));
}

TEST_P(EveryMethod, CompilesWithoutARemarkAndSumsInTheRouters) {
  for (const std::string options : {"", "--allreduce in-router --tune fabric.adder=1"}) {
    const Reply reply = run("--grid 3x2 --rtol 1e-3 " + options);
    EXPECT_EQ(reply.at("/solve/stop"), "converged") << reply.err;
    EXPECT_EQ(reply.at("/diagnostics"), "[]");
  }
}

TEST_P(EveryMethod, TestsAsRarelyAsTheHostDoes) {
  for (const std::string options : {"--grid 1x3 --u0 20 --f 0 --rtol 1e-6 --check-every 32",
                                    "--grid 2 --block 2 --rtol 1e-4 --check-every 300"}) {
    const Reply reply = run(options);
    EXPECT_EQ(reply.code, 0) << reply.err;
    EXPECT_EQ(reply.number("/solve/sweeps"), reply.number("/host/sweeps")) << options;
  }
}

TEST_F(Tolerance, ConjugateGradientsStopAtTheFloorWithOnlyTol2) {
  for (const std::string method : {"cg", "pipelined-cg"}) {
    const Reply reply = weft(
        "solve --json - --grid 4 --u0 0 --f 0 --boundary left=1 --maxit 5000 --method " + method);
    EXPECT_EQ(reply.code, 0) << reply.err;
    EXPECT_LT(reply.number("/solve/sweeps"), 2 * reply.number("/host/sweeps"));
    EXPECT_THAT(reply.err, says("stopped before tol2 was met"));
  }
}

TEST_F(Tolerance, ConjugateGradientsThatRoundOtherwiseThanTheHostAreNotBlamed) {
  EXPECT_EQ(weft("solve --grid 3 --method pipelined-cg --u0 20 --f 0 --maxit 500").code, 0);
  EXPECT_EQ(weft("solve --grid 1x3 --block 1 --method cg --f 0 --rtol 1e-6 --check-every 3").code,
            0);
}

TEST_F(Tolerance, AnEditedLibraryIsUsedOrNamed) {
  write_variant("mine.w", "kernels/solvers/cg.w", "main {", "main {");
  write_variant("krylov.w", "kernels/solvers/krylov.w", "  residual = length * p_squares * length;",
                "");
  const std::string command = "solve --grid 3 --method cg --maxit 20 --kernel mine.w";
  EXPECT_THAT(weft(command).err, says("copy-passed-over", "import it as `krylov`"));
  write_variant("mine.w", "kernels/solvers/cg.w", R"("solvers/krylov")", "krylov");
  const Reply hasty = weft(command);
  EXPECT_EQ(hasty.code, 1);
  EXPECT_THAT(hasty.err, says("claim convergence after 1 "));
}

TEST_F(Tolerance, ConjugateGradientsGoOnPastTheExactAnswerWithoutNaN) {
  for (const std::string method : {"cg", "pipelined-cg"}) {
    for (const std::string size : {"--grid 1x1 --block 1", "--grid 2x1 --block 1", "--grid 3x3"}) {
      const Reply reply =
          weft("solve --json - --tol2 -1 --maxit 200 --method " + method + ' ' + size);
      EXPECT_EQ(reply.code, 0) << reply.err;
      EXPECT_EQ(reply.number("/solve/sweeps"), 200);
      EXPECT_LT(reply.number("/solve/relative_residual"), 1e-5);
    }
  }
}

TEST_F(Tolerance, PipeliningSavesCyclesOnALargeGrid) {
  const auto cycles = [](const std::string& method) {
    return weft("solve --grid 64x64 --maxit 8 --json - --method " + method).number("/cycles");
  };
  EXPECT_LT(cycles("pipelined-cg"), cycles("cg"));
}

TEST_F(Tolerance, AWrongKernelIsCaught) {
  write_variant("stops.w", "kernels/solvers/cg.w", "  finish();", "  finish(); stop = CONVERGED;");
  const Reply boastful =
      weft("solve --grid 3x3 --maxit 3 --rtol 1e-4 --method cg --kernel stops.w");
  EXPECT_EQ(boastful.code, 1);
  EXPECT_THAT(boastful.err, says("claim convergence"));
  write_variant("away.w", "kernels/solvers/cg.w", "move_field(alpha)", "move_field(-alpha)");
  const Reply astray = weft("solve --grid 3x3 --maxit 6 --method cg --kernel away.w");
  EXPECT_EQ(astray.code, 1);
  EXPECT_THAT(astray.err, says("but at most"));
}

TEST_F(Tolerance, BadChoicesAreRefusedBeforeTheRun) {
  write_variant("mine.w", "kernels/jacobi.w", "main {", "main {");
  write("border.csv", "0,0,0,0\n0,0,0,0\n0,0,0,0\n");
  for (const auto& [options, words] :
       {std::pair{"--method cg --kernel fast", "does Jacobi sweeps, not cg"},
        {"--method cg --layout corner", "cannot do the method cg"},
        {"--method cg --layout red_black", "METHOD is rbgs or sor"},
        {"--rtol 1e-3 --kernel mine.w", "cannot do --rtol"},
        {"--method cg --kernel mine.w", "cannot do conjugate gradients"},
        {"--method sor --rtol 1e-3 --omega 1.9999999999", "2 in f32"},
        {"--boundary lfet=1", "did you mean `left`"},
        {"--boundary front=1", "only a 3-D field"},
        {"--grid 2x2 --block 2 --boundary border.csv", "less its border"}}) {
    const Reply reply = weft(std::string("solve ") + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says(words));
  }
}

TEST_F(Tolerance, BoundariesWorkWithAKernelThatKnowsNothingOfThem) {
  write_variant("mine.w", "kernels/jacobi.w", "main {", "main {");
  const std::string problem = " --u0 0 --f 0 --boundary left=1,top=0.5 --maxit 9 --out ";
  ASSERT_EQ(weft("host --size 12x8" + problem + "host.npy").code, 0);
  for (const std::string kernel : {"lesson", "fast", "mine.w"}) {
    ASSERT_EQ(weft("solve --grid 3x2 --kernel " + kernel + problem + "u.npy").code, 0);
    EXPECT_EQ(contents("u.npy"), contents("host.npy")) << kernel;
  }
}

TEST_F(Tolerance, AdviceWarnsOfSweepsPastTheFloor) {
  EXPECT_THAT(weft("solve --grid 3x3 --method sor --tol2 1e-30 --maxit 3000").err,
              says("stops gaining after"));
  EXPECT_THAT(weft("solve --grid 4 --u0 0 --f 0 --boundary left=1 --maxit 5000").err,
              says("Expect about 842 sweeps"));
}

TEST_F(Tolerance, ProgressShowsTheSweepAndTheResidualEvenWhileSkipping) {
  const Terminal terminal{.interactive = true, .progress_interval = {}};
  const Reply reply = weft("solve --grid 4x4 --block 6 --rtol 1e-4 --threads 1", terminal);
  EXPECT_THAT(reply.err, says("sweep 500, relative residual 0.0"));
  EXPECT_THAT(weft("host --size 24 --rtol 1e-4", terminal).err, says(", relative residual 0.0"));
}

TEST_F(Tolerance, PlotsHaveTheFieldAndBothAxes) {
  ASSERT_EQ(weft("solve --grid 3x3 --boundary left=1 --rtol 1e-3 --plot s.svg --title <b>").code,
            0);
  EXPECT_THAT(contents("s.svg"),
              says("Modelled time (µs)", "Sweeps", "Relative residual", "&lt;b&gt;"));
  ASSERT_EQ(weft("host --size 9x8x7 --maxit 0 --plot h.svg").code, 0);
  EXPECT_THAT(contents("h.svg"), says("u in plane 3", "Measured time"));
  ASSERT_EQ(weft("host --size 200 --u0 293 --boundary 293 --f 0.01 --plot k.svg").code, 0);
  EXPECT_THAT(contents("k.svg"), says(">293.0", ">293.1", "as means of 2 × 2"));
  ASSERT_EQ(weft("solve --grid 1x1 --u0 0 --f 0 --plot z.svg").code, 0);
  EXPECT_THAT(contents("z.svg"), testing::Not(testing::AnyOf(says("nan"), says("inf"))));
}

}  // namespace
}  // namespace weft::cli
