#include "host/solver.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "base/diagnostic.hpp"
#include "host/field/buffer.hpp"
#include "host/roofline.hpp"
#include "host/support.hpp"

namespace weft::host {
namespace {

/// The largest error where the true solution is a product of sines, with spacing 1 / intervals.
double error_with(std::int64_t intervals, bool solid) {
  const std::int64_t n = intervals - 1;
  const Size size = solid ? Size{n, n, n} : Size{n, n};
  const double angle = std::numbers::pi / static_cast<double>(intervals);
  const auto wave = [&](std::int64_t at) {
    return std::sin(angle * static_cast<double>(at % n + 1));
  };
  std::vector<double> truth;
  std::vector<double> source;
  for (std::int64_t cell = 0; cell < size.cells(); ++cell) {
    truth.push_back(wave(cell) * wave(cell / n) * (solid ? wave(cell / n / n) : 1));
    source.push_back((solid ? 3 : 2) * angle * angle * truth.back());
  }
  const Solution solution = solve({.size = size,
                                   .method = Method::sor,
                                   .precision = Precision::f64,
                                   .source = source,
                                   .tol2 = 1e-22,
                                   .maxit = 1000});
  const auto& field = std::get<std::vector<double>>(solution.field);
  double error = 0;
  for (std::size_t cell = 0; cell < field.size(); ++cell) {
    error = std::max(error, std::abs(field[cell] - truth[cell]));
  }
  return error;
}

TEST(Numerics, HalvingTheSpacingQuartersTheError) {
  EXPECT_NEAR(error_with(32, false) / error_with(64, false), 4, 0.02);
  EXPECT_NEAR(error_with(16, true) / error_with(32, true), 4, 0.02);
}

double sweeps_to_converge(Method method, std::int64_t n, std::optional<double> omega = {}) {
  const Solution solution = solve({.size = {n, n},
                                   .method = method,
                                   .omega = omega,
                                   .precision = Precision::f64,
                                   .tol2 = 1e-14 * static_cast<double>(n * n),
                                   .maxit = 100'000});
  EXPECT_EQ(solution.stop, Stop::converged);
  return static_cast<double>(solution.sweeps);
}

TEST(Numerics, GaussSeidelNeedsHalfOfJacobisSweeps) {
  EXPECT_NEAR(sweeps_to_converge(Method::rbgs, 31) / sweeps_to_converge(Method::jacobi, 31), 0.5,
              0.05);
}

TEST(Numerics, SweepsGrowWithTheSideForSorAndItsSquareForJacobi) {
  const auto growth = [](Method method) {
    return sweeps_to_converge(method, 63) / sweeps_to_converge(method, 31);
  };
  EXPECT_NEAR(growth(Method::sor), 2, 0.2);
  EXPECT_NEAR(growth(Method::jacobi), 4, 0.2);
}

TEST(Numerics, TheDefaultOmegaBeatsItsNeighbours) {
  const double omega = optimal_omega({31, 31});
  EXPECT_NEAR(omega, 2 / (1 + std::sin(std::numbers::pi / 32)), 1e-12);
  for (const double other : {omega - 0.05, omega + 0.05}) {
    EXPECT_LT(sweeps_to_converge(Method::sor, 31), sweeps_to_converge(Method::sor, 31, other));
  }
}

/// One cell, which the first sweep takes from 0 to its final 0.25.
Solution solve_one_cell(std::optional<double> tol2, std::int64_t maxit, std::int64_t every = 1) {
  return solve({.size = {1, 1}, .tol2 = tol2, .maxit = maxit, .check_every = every});
}

TEST(Stopping, ComesWhenTheResidualIsNoLongerAboveTol2) {
  EXPECT_THAT(solve_one_cell(0.0625, 9).residuals, testing::ElementsAre(0.0625));
  EXPECT_THAT(solve_one_cell(0.0624, 9).residuals, testing::ElementsAre(0.0625, 0));
}

TEST(Stopping, ConvergingOnTheLastSweepIsConverging) {
  EXPECT_EQ(solve_one_cell(0, 2).stop, Stop::converged);
  EXPECT_EQ(solve_one_cell(0, 1).stop, Stop::maxit);
}

TEST(Stopping, IsTestedOnlyAfterEveryKthSweep) {
  EXPECT_EQ(solve_one_cell(0, 50, 19).sweeps, 19);
  EXPECT_EQ(solve_one_cell(0, 18, 19).stop, Stop::maxit);
}

TEST(Stopping, WithoutTol2ExactlyMaxitSweepsAreDone) {
  EXPECT_EQ(solve_one_cell({}, 40'000).sweeps, 40'000);
  EXPECT_EQ(solve_one_cell({}, 0).field, Field{std::vector{0.0F}});
}

TEST(Stopping, AResidualThatIsNotFiniteIsDivergence) {
  for (const bool plain : {true, false}) {
    const Solution solution = solve({.size = {5, 5}, .start = 3e38, .tol2 = 1, .plain = plain});
    EXPECT_EQ(solution.stop, Stop::diverged);
    EXPECT_EQ(solution.sweeps, 1);
  }
}

TEST(Stopping, AnInterruptLeavesTheFieldOfTheSweepsDone) {
  expect_interrupt_leaves_the_sweeps_done({.size = {200, 200}, .threads = 1});
}

TEST(RandomField, IsSplitMix64AndIsWhatRandomStandsFor) {
  // That generator's first outputs from seed 0 begin e220a8 and 6e789e.
  EXPECT_THAT(random_field({2, 1}, 0), testing::ElementsAre(0x0.e220a9p0F, 0x0.6e789fp0F));
  const Size size{70, 3, 2};
  EXPECT_EQ(solve({.size = size, .start = Random{7}, .maxit = 0}).field,
            Field{random_field(size, 7)});
}

TEST(Check, RefusesWhatIsIllFormed) {
  const std::vector<std::pair<Problem, const char*>> cases{
      {{.size = {0, 4}}, "0x4 has no cells"},
      {{.size = {4, 4, 0}}, "4x4x0 has no cells"},
      {{.size = {4, 4}, .omega = 1.5}, "not jacobi"},
      {{.size = {4, 4}, .method = Method::sor, .omega = 2}, "below 2"},
      {{.size = {4, 4}, .method = Method::sor, .omega = 0}, "above 0"},
      {{.size = {4, 4}, .start = std::vector<float>(15)}, "start field has 15 values"},
      {{.size = {4, 4}, .source = std::vector<double>(17)}, "source term has 17 values"},
      {{.size = {4, 4}, .tol2 = std::nan("")}, "not a number"},
      {{.size = {4, 4}, .maxit = -1}, "negative"},
      {{.size = {4, 4}, .check_every = 0}, "at least 1"},
      {{.size = {4, 4}, .threads = max_threads + 1}, "1025 threads"},
  };
  for (const auto& one : cases) {
    EXPECT_THAT([&] { solve(one.first); }, refuses("bad-problem", one.second));
  }
  EXPECT_EQ(solve({.size = {4, 4}, .threads = max_threads}).threads, 1);
}

TEST(Check, RefusesWhatWouldNotFitWithTheEstimate) {
  static constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  EXPECT_THAT([] { solve({.size = {1 << 22, 1 << 22}}); }, refuses("host-memory", "about 1966"));
  EXPECT_THAT([] { solve({.size = {most, most, most}}); }, refuses("host-memory", "GiB"));
  EXPECT_THAT([] { solve({.size = {1, 1LL << 45, 1}}); }, refuses("host-memory", "GiB"));
  EXPECT_THAT([] { random_field({most, 2}, 0); }, refuses("host-memory", "GiB"));
  EXPECT_THAT([] { Buffer{std::size_t{1} << 60}; }, refuses("host-memory", "no room"));
}

TEST(Roofline, PredictsFromTheRoofThatBinds) {
  const Roofs roofs{.peak_flops = 50e9,
                    .cache_bandwidth = 100e9,
                    .memory_bandwidth = 28.5e9,
                    .cache_bytes = 32e6};
  SweepCost cost{.flops = 6.0 * 2048 * 2048, .intensity = 0.25, .working_set_bytes = 32e6 + 1};
  EXPECT_NEAR(predict(roofs, cost).sweeps_per_second, 284, 1);
  EXPECT_EQ(predict(roofs, cost).bound, Bound::memory);
  cost.working_set_bytes = 32e6;
  EXPECT_DOUBLE_EQ(predict(roofs, cost).sweeps_per_second, 25e9 / cost.flops);
  EXPECT_EQ(predict(roofs, cost).bound, Bound::cache);
  cost.intensity = 0.51;
  EXPECT_DOUBLE_EQ(predict(roofs, cost).sweeps_per_second, 50e9 / cost.flops);
  EXPECT_EQ(predict(roofs, cost).bound, Bound::compute);
}

TEST(Roofline, CountsTheReadBeforeEachWrite) {
  Problem problem{.size = {100, 100}, .precision = Precision::f64, .plain = true};
  EXPECT_DOUBLE_EQ(sweep_cost(problem).flops, 8e4);
  EXPECT_DOUBLE_EQ(sweep_cost(problem).intensity, 8.0 / 24);
  EXPECT_DOUBLE_EQ(sweep_cost(problem).working_set_bytes, 16e4);
  problem.source = Random{};
  EXPECT_DOUBLE_EQ(sweep_cost(problem).intensity, 0.25);
  problem.plain = false;
  EXPECT_DOUBLE_EQ(sweep_cost(problem).intensity, 16 * 0.25);
}

TEST(Roofline, MeasuresEachSolverBesideItsPrediction) {
  const Roofline roofline =
      measure_roofline({.sizes = {{64, 64}}, .threads = {1}, .seconds = 1e-3});
  ASSERT_EQ(roofline.roofs.size(), 1);
  ASSERT_EQ(roofline.points.size(), 2);
  EXPECT_TRUE(roofline.points[0].plain && !roofline.points[1].plain);
  for (const RooflinePoint& point : roofline.points) {
    EXPECT_TRUE(std::isnormal(point.sweeps_per_second));
    EXPECT_TRUE(std::isnormal(point.predicted.sweeps_per_second));
    EXPECT_EQ(point.predicted.sweeps_per_second,
              predict(roofline.roofs[0], point.cost).sweeps_per_second);
  }
}

TEST(Roofline, ChecksTheRequestAndHeedsAnInterrupt) {
  const std::atomic<bool> interrupt = true;
  const Roofline none =
      measure_roofline({.sizes = {}, .seconds = max_measuring_seconds, .interrupt = &interrupt});
  EXPECT_TRUE(none.interrupted && none.roofs.empty());
  EXPECT_THAT([] { measure_roofline({.seconds = max_measuring_seconds + 1}); },
              refuses("bad-problem", "61 seconds"));
  EXPECT_THAT([] { measure_roofline({.threads = {-1}}); }, refuses("bad-problem", "-1 threads"));
}

}  // namespace
}  // namespace weft::host
