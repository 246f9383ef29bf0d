// The bundled solvers beside the lesson's: the fast kernel, the red-black methods and the layouts.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "arrays/array_files.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

/// Solves, and expects the host to agree with nothing to warn of.
Reply solve(const std::string& options) {
  Reply reply = weft("solve --threads 1 --json - " + options);
  EXPECT_EQ(reply.code, 0) << options << '\n' << reply.err;
  EXPECT_EQ(reply.at("/solve/matches_host"), "true") << options;
  EXPECT_EQ(reply.at("/diagnostics"), "[]") << options;
  return reply;
}

class Variant : public InScratchFolder, public testing::WithParamInterface<std::string> {
 protected:
  static Reply run(const std::string& options) { return solve(GetParam() + ' ' + options); }
};

INSTANTIATE_TEST_SUITE_P(Solve, Variant,
                         testing::Values("--kernel fast", "--layout with_shore", "--layout centre",
                                         "--layout corner", "--method rbgs", "--method sor",
                                         "--method sor --omega 0.7"));

TEST_P(Variant, MatchesTheHostOnRandomGridsBlocksAndSources) {
  std::mt19937 random(11);
  const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
  const auto write_field = [&](const char* file, const Shape& shape) {
    std::vector<float> values(element_count(shape));
    for (float& value : values) value = std::uniform_real_distribution(-9.0F, 9.0F)(random);
    write_array(file, Array::of(values, shape));
  };
  for (int round = 0; round < 12; ++round) {
    const std::size_t w = up_to(9), h = up_to(9), bx = up_to(12), by = up_to(12);
    write_field("u0.npy", {h * by, w * bx});
    write_field("f.npy", {h * by, w * bx});
    SCOPED_TRACE(fmt::format("blocks of {}x{}", bx, by));
    run(fmt::format("--grid {}x{} --u0 u0.npy --f f.npy --maxit {} --check-every {}", w, h,
                    up_to(5), up_to(3)));
  }
}

TEST_P(Variant, RunsOnThinGridsAndOnTheLargestBlocks) {
  for (const std::string sizes :
       {"1x1 --block 1", "1x2", "2x1", "2x2 --block 1", "1x41 --block 3", "41x1 --block 1x5",
        "3x3 --block 8", "3x3 --block 54", "3x3 --block 1x2030"}) {
    run("--maxit 2 --f 0.3 --grid " + sizes);
  }
  EXPECT_EQ(run("--maxit 0").number("/solve/sweeps"), 0);
}

TEST_P(Variant, StopsAtTheHostsSweepWhereverConvergenceFalls) {
  const std::string problem = "--grid 4x3 --block 3 --f 0 ";
  const Reply full = run(problem + "--maxit 6");
  for (const int sweep : {1, 4, 5, 6}) {
    const double tol2 = 1.001 * full.number(fmt::format("/host/residuals/{}", sweep - 1));
    for (const int every : {1, 2, 4}) {
      const Reply reply =
          run(problem + fmt::format("--maxit 6 --tol2 {} --check-every {}", tol2, every));
      EXPECT_EQ(reply.number("/solve/sweeps"), std::min(6, (sweep + every - 1) / every * every));
      EXPECT_EQ(reply.at("/solve/stop"), "converged");
    }
  }
}

TEST_P(Variant, DoesNotDependOnLuckyTiming) {
  const Reply reply = run("--grid 7x6 --block 3 --f 0 --tol2 2 --shake 3");
  EXPECT_EQ(reply.at("/solve/stop"), "converged");
  EXPECT_EQ(reply.at("/shake"), R"({"changed":false,"runs":3})");
}

TEST_P(Variant, NeverCallsDivergenceConvergence) {
  const Reply reply = weft("solve --u0 nan --tol2 1e30 --json - " + GetParam());
  EXPECT_EQ(reply.code, 1);
  EXPECT_EQ(reply.at("/solve/stop"), "diverged");
  EXPECT_EQ(reply.number("/solve/sweeps"), 1);
}

using Solvers = InScratchFolder;

TEST_F(Solvers, TheFastKernelTakesUnderAQuarterOfTheLessonsCycles) {
  const std::string problem = "--grid 100x100 --block 6 --maxit 2";
  const Reply lesson = solve(problem);
  const Reply fast = solve(problem + " --kernel fast");
  EXPECT_LE(4 * fast.number("/cycles"), lesson.number("/cycles"));

  double phases = 0;
  for (const std::string phase : {"/phases/0", "/phases/1", "/phases/2"}) {
    EXPECT_EQ(fast.at(phase + "/name"), lesson.at(phase + "/name"));
    EXPECT_EQ(fast.number(phase + "/count"), 2);
    phases += fast.number(phase + "/last/max");
  }
  EXPECT_LE(4 * phases, lesson.number("/cycles") / 2);
}

TEST_F(Solvers, TheFastKernelGivesThePublishedField) {
  EXPECT_EQ(solve("--kernel fast --out u.npy").number("/solve/sweeps"), 8);
  EXPECT_TRUE(read_array("u.npy") == read_array(poisson("tutorial-u.npy")));
}

TEST_F(Solvers, TheFastKernelNeedsNoMoreMemoryThanTheLessons) {
  for (const std::string options : {"6", "20", "20 --check-every 3"}) {
    const std::string problem = "--grid 9x9 --maxit 1 --block " + options;
    EXPECT_LE(solve(problem + " --kernel fast").number("/budget/memory_words"),
              solve(problem).number("/budget/memory_words"));
  }
}

TEST_F(Solvers, RedBlackSweepsExchangeTwice) {
  const Reply reply = solve("--method sor --omega 1.25 --maxit 5");
  EXPECT_EQ(reply.at("/solve/method"), "sor");
  EXPECT_EQ(reply.number("/solve/omega"), 1.25);
  EXPECT_EQ(reply.at("/phases/0/name"), "exchange");
  EXPECT_EQ(reply.number("/phases/0/count"), 10);
  EXPECT_EQ(reply.number("/phases/2/count"), 5);
}

TEST_F(Solvers, TakeAUsersVariantOfEachKernelAndLayout) {
  write_variant("quick.w", "kernels/fast.w", "phase \"update\"", "phase \"relax\"");
  EXPECT_EQ(solve("--kernel quick.w --layout corner").at("/phases/1/name"), "relax");
  write_variant("chess.w", "kernels/red_black.w", "phase \"allreduce\"", "phase \"add\"");
  EXPECT_EQ(solve("--kernel chess.w --method rbgs").at("/phases/2/name"), "add");
  write_variant("mine.paint", "layouts/corner.paint", "has_shore = false", "has_shore = true");
  EXPECT_EQ(solve("--kernel fast --layout mine.paint").number("/fabric/width"), 5);
}

TEST_F(Solvers, RefuseChoicesThatDoNotGoTogether) {
  for (const auto& [options, code, words] : std::vector<std::array<std::string, 3>>{
           {"--kernel fast --method sor", "solver-choice", "does Jacobi sweeps, not sor"},
           {"--kernel fast --layout jacobi", "solver-choice", "runs jacobi.w"},
           {"--kernel lesson --layout corner", "solver-choice", "runs fast.w"},
           {"--method rbgs --layout centre", "solver-choice", "cannot do the method rbgs"},
           {"--layout red_black", "solver-choice", "cannot do the method jacobi"},
           {"--layout center", "solver-choice", "with_shore, centre"},
           {"--layout strips --grid 2x2", "layout-assert", "one column"},
           {"--method gauss", "bad-option", "jacobi, rbgs or sor"},
           {"--kernel faster", "bad-option", "`fast`"},
           {"--method sor --omega 2", "bad-option", "below 2"},
           {"--method sor --omega 0", "bad-option", "above 0"},
           {"--omega 1.5", "error", "belongs to the method sor"}}) {
    const Reply reply = weft("solve " + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says(code, words));
  }
}

}  // namespace
}  // namespace weft::cli
