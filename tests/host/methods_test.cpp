// The true residual, how a solve ends by it, conjugate gradients, and boundaries. numpy_test.py
// checks their numbers against NumPy.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/boundary.hpp"
#include "host/roofline.hpp"
#include "host/simd/pass_loops.hpp"
#include "host/support.hpp"

namespace weft::host {
namespace {

using testing::ElementsAre;

class EachMethod : public testing::TestWithParam<Method> {
 protected:
  static Problem problem_of(const Size& size, std::optional<double> rtol) {
    return {
        .size = size, .method = GetParam(), .start = Random{3}, .rtol = rtol, .maxit = 1'000'000};
  }

  static Solution after(Problem problem, std::int64_t sweeps) {
    problem.rtol.reset();
    problem.maxit = sweeps;
    return solve(problem);
  }
};
INSTANTIATE_TEST_SUITE_P(Rtol, EachMethod, testing::ValuesIn(every_method));

TEST_P(EachMethod, StopsAtTheFirstTestedSweepWithinRtol) {
  for (const Size& size : {Size{37, 23}, Size{11, 9, 13}}) {
    for (const std::int64_t every : {1, 5}) {
      Problem problem = problem_of(size, 1e-3);
      problem.check_every = every;
      const Solution solution = solve(problem);
      EXPECT_EQ(solution.stop, Stop::converged);
      EXPECT_EQ(solution.sweeps % every, 0);
      EXPECT_LE(solution.relative_residual, 1e-3);
      EXPECT_GT(after(problem, solution.sweeps - every).relative_residual, 1e-3);
      const Solution unmeasured = after(problem, solution.sweeps);
      EXPECT_TRUE(solution.field == unmeasured.field);
      EXPECT_EQ(std::ssize(solution.residuals), solution.sweeps);
      EXPECT_NEAR(solution.residuals.back() / unmeasured.residuals.back(), 1, 1e-11);
    }
  }
}

TEST_P(EachMethod, TestsRtolAfterTheLastSweepToo) {
  Problem problem = problem_of({15, 13}, 1e-3);
  problem.maxit = solve(problem).sweeps;
  problem.check_every = 1'000'000;
  EXPECT_EQ(solve(problem).stop, Stop::converged);
  --problem.maxit;
  EXPECT_EQ(solve(problem).stop, Stop::maxit);
}

TEST_P(EachMethod, StallsSoonAfterItsFloorAndNotBefore) {
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    Problem problem = problem_of({47, 53}, 1e-20);
    problem.precision = precision;
    const Solution solution = solve(problem);
    EXPECT_EQ(solution.stop, Stop::stalled);
    EXPECT_GT(after(problem, 3 * solution.sweeps).relative_residual,
              0.7 * solution.relative_residual);
    problem.rtol = 1.5 * solution.relative_residual;
    const Solution near_floor = solve(problem);
    EXPECT_EQ(near_floor.stop, Stop::converged);
    EXPECT_LT(solution.sweeps, 1.2 * static_cast<double>(near_floor.sweeps) + 150);
  }
}

TEST_P(EachMethod, AnExactStartNeedsNoSweep) {
  Problem problem = problem_of({9, 7}, 0);
  problem.start = problem.source = 0.0;
  const Solution solution = solve(problem);
  EXPECT_EQ(solution.stop, Stop::converged);
  EXPECT_EQ(solution.sweeps, 0);
  EXPECT_EQ(solution.relative_residual, 0);
  const Solution swept = after(problem, 5);
  EXPECT_EQ(swept.field, Field{std::vector<float>(63)});
  EXPECT_THAT(swept.residuals, ElementsAre(0, 0, 0, 0, 0));
  EXPECT_EQ(swept.relative_residual, 0);
}

// The answer is zero, so the field shrinks with its error until it is subnormal.
TEST_P(EachMethod, AZeroSourceHasNoFloorButTheSmallestNumber) {
  Problem problem = problem_of({9, 7}, 1e-30);
  problem.source = 0.0;
  EXPECT_EQ(solve(problem).stop, Stop::converged);
  problem.rtol = 0;
  const Solution solution = solve(problem);
  EXPECT_EQ(solution.stop, solution.relative_residual == 0 ? Stop::converged : Stop::stalled);
  EXPECT_LT(solution.relative_residual, 1e-42);
}

TEST_P(EachMethod, TheScaleOfTheProblemChangesNoVerdict) {
  for (const auto& [precision, scale] : {std::pair{Precision::f32, 0x1p-100},
                                         {Precision::f32, 0x1p100},
                                         {Precision::f64, 0x1p-900},
                                         {Precision::f64, 0x1p900}}) {
    Problem problem = problem_of({13, 11}, 1e-4);
    problem.precision = precision;
    problem.start = 0.0;
    const Solution usual = solve(problem);
    problem.source = scale;
    const Solution scaled = solve(problem);
    EXPECT_EQ(scaled.stop, Stop::converged) << scale;
    EXPECT_EQ(scaled.sweeps, usual.sweeps) << scale;
    EXPECT_DOUBLE_EQ(scaled.relative_residual, usual.relative_residual) << scale;
  }
}

TEST_P(EachMethod, WhatIsNotFiniteIsDivergence) {
  Problem problem = problem_of({31, 29}, 1e-4);
  for (const double source : {std::nan(""), 3e38}) {  // The second has an answer too large for f32.
    problem.source = source;
    const Solution solution = solve(problem);
    EXPECT_EQ(solution.stop, Stop::diverged) << source;
    EXPECT_LT(solution.sweeps, 50);
  }
}

TEST_P(EachMethod, KeepsAHistoryThatChangesNothing) {
  Problem problem = problem_of({21, 19}, {});
  problem.maxit = 40;
  const Solution bare = solve(problem);
  problem.wants_history = true;
  const Solution solution = solve(problem);
  EXPECT_TRUE(solution.field == bare.field);
  EXPECT_EQ(bare.history.size(), is_relaxation(GetParam()) ? 2 : 41);
  ASSERT_GT(solution.history.size(), 20);
  EXPECT_EQ(solution.history.front(), (Measurement{0, 1}));
  EXPECT_EQ(solution.history.back(), (Measurement{40, bare.relative_residual}));
  for (const auto& [sweep, relative] : solution.history) {
    EXPECT_NEAR(relative, after(problem, sweep).relative_residual, 1e-2 * relative) << sweep;
  }
}

TEST_P(EachMethod, CanBeInterruptedBetweenMeasurements) {
  Problem problem = problem_of({200, 200}, {});
  problem.wants_history = true;
  expect_interrupt_leaves_the_sweeps_done(problem);
}

TEST_P(EachMethod, ThreadsAndVectorsChangeNoBit) {
  for (const Size& size : {Size{301, 203}, Size{37, 41, 43}}) {
    Problem problem = problem_of(size, 1e-4);
    problem.source = Random{4};
    problem.maxit = 12;
    problem.threads = 1;
    const Solution first = solve(problem);
    problem.threads = 3;
    const Solution threaded = solve(problem);
    hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
    const Solution portable = solve(problem);
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_TRUE(threaded.field == first.field && threaded.history == first.history);
    EXPECT_TRUE(portable.field == first.field && portable.history == first.history);
  }
}

TEST(Rtol, SorsEarlyRiseIsNoStall) {
  const Solution solution = solve({.size = {301, 299},
                                   .method = Method::sor,
                                   .precision = Precision::f64,
                                   .rtol = 1e-6,
                                   .maxit = 100'000});
  EXPECT_GT(
      std::ranges::max(solution.history, {}, &Measurement::relative_residual).relative_residual,
      10);
  EXPECT_EQ(solution.stop, Stop::converged);
}

TEST(Rtol, CannotBeNegative) {
  EXPECT_THAT([] { solve({.size = {4, 4}, .rtol = -1}); }, refuses("bad-problem", "rtol is -1"));
}

// Their residual is zero, or rounding alone, long before the last of these iterations.
TEST(ConjugateGradients, OutlastTheirOwnAnswer) {
  for (const Method method : {Method::cg, Method::pipelined_cg}) {
    for (const Size& size : {Size{1, 1}, Size{2, 1}, Size{3, 3}, Size{2, 3, 4}}) {
      const Solution solution = solve({.size = size, .method = method, .maxit = 500});
      EXPECT_EQ(solution.stop, Stop::maxit);
      EXPECT_LT(solution.relative_residual, 1e-6) << to_string(size);
    }
  }
}

TEST(ConjugateGradients, TakeNoStepAlongADirectionWithoutCurvature) {
  for (const double curvature :
       {0.0, -1.0, std::nan(""), std::numeric_limits<double>::infinity()}) {
    Tally tally{.gamma = 1};
    tally.choose_step(curvature);
    EXPECT_TRUE(tally.halted && tally.broke_down) << curvature;
    EXPECT_EQ(tally.coefficients.alpha, 0);
  }
}

TEST(ConjugateGradients, HaveNoPlainLoopAndNoRoofline) {
  EXPECT_THAT(
      [] {
        solve({.size = {4, 4}, .method = Method::cg, .plain = true});
      },
      refuses("bad-problem", "not cg"));
  EXPECT_THAT([] { measure_roofline({.methods = {Method::pipelined_cg}}); },
              refuses("bad-problem", "none of pipelined-cg"));
}

TEST(OrderedSum, AddsEachLaneAndThenTheHalves) {
  constexpr double half_a_place = 0x1p-53;  // Lost on 1, unless another has been added to it.
  const auto sum_with_halves_at = [](int first, int second) {
    std::vector<double> terms(group_cells);
    terms[0] = 1;
    terms[first] = terms[second] = half_a_place;
    return ordered_sum(terms.data(), group_cells) - 1;
  };
  EXPECT_EQ(sum_with_halves_at(1, 1 + sum_width), 2 * half_a_place);
  EXPECT_EQ(sum_with_halves_at(1, 1 + sum_width / 2), 2 * half_a_place);
  EXPECT_EQ(sum_with_halves_at(1, 2), 0);
  EXPECT_EQ(sum_with_halves_at(sum_width, 2 * sum_width), 0);
}

std::vector<float> folded(const Boundary& boundary, const Size& size, double source) {
  Problem problem{.size = size, .source = source};
  fold_boundary(boundary, problem);
  return std::get<std::vector<float>>(problem.source);
}

TEST(Boundary, IsAddedToTheCellsThatTouchIt) {
  EXPECT_THAT(folded({{{}, {}, {10, 20, 30}, {100}, {1000}, {}}}, {3, 2}, 1),
              ElementsAre(1011, 21, 31, 1101, 101, 101));
  EXPECT_THAT(folded({{{1}, {2, 4}, {}, {}, {}, {8}}}, {2, 1, 2}, 0), ElementsAre(1, 9, 2, 12));
}

TEST(Boundary, IsAddedSideBySideInTheFieldsPrecision) {
  EXPECT_THAT(folded({{{}, {}, {0x1p24}, {1}, {-0x1p24}, {0.5}}}, {1, 1}, 1), ElementsAre(0.5));
}

TEST(Boundary, OfZerosLeavesANumberANumber) {
  Problem problem{.size = {3, 2}};
  fold_boundary({{{}, {}, {0}, {0, 0, 0}, {}, {}}}, problem);
  EXPECT_TRUE(std::holds_alternative<double>(problem.source));
}

TEST(Boundary, MustFitTheField) {
  EXPECT_THAT(
      [] {
        folded({{{}, {}, {1, 2}}}, {3, 2}, 0);
      },
      refuses("bad-problem", "2 values at the bottom"));
  EXPECT_THAT([] { folded({{{1}}}, {3, 2}, 0); }, refuses("bad-problem", "at the front"));
  EXPECT_THAT(
      [] {
        folded({{{}, {}, {1}}}, {1 << 22, 1 << 22}, 0);
      },
      refuses("host-memory", "GiB"));
}

}  // namespace
}  // namespace weft::host
