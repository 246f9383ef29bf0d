// The GPU gives the CPU's answers. The suite `Cuda` is skipped where there is no card.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "base/diagnostic.hpp"
#include "host/cuda/card.hpp"
#include "host/support.hpp"

namespace weft::host {
namespace {

/// Empty if there is a card.
std::string why_no_card() {
  try {
    find_card();
    return "";
  } catch (const Error& problem) {
    return problem.what();
  }
}

template <class T>
class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = why_no_card(); !reason.empty()) GTEST_SKIP() << reason;
  }

  /// From a random field. The source is a field, or every other time a number.
  Problem problem_of(const Size& size, Method method, std::int64_t sweeps) {
    return {.size = size,
            .method = method,
            .precision = precision_of<T>,
            .start = values(size),
            .source = bits_() % 2 == 0 ? Values{values(size)} : Values{0.3},
            .maxit = sweeps};
  }

  std::vector<T> values(const Size& size) {
    std::vector<T> list(size.cells());
    for (T& value : list) value = static_cast<T>(static_cast<double>(bits_()) * 1e-9 - 2);
    return list;
  }

  /// The bits of a NaN are the device's own.
  static std::vector<T> cells_of(const Solution& solution) {
    std::vector<T> cells = std::get<std::vector<T>>(solution.field);
    for (T& cell : cells) cell = std::isnan(cell) ? std::numeric_limits<T>::quiet_NaN() : cell;
    return cells;
  }

  /// Returns the GPU's solution.
  static Solution expect_same(Problem problem) {
    SCOPED_TRACE(testing::Message() << to_string(problem.method) << ' ' << to_string(problem.size));
    const Solution cpu = solve(problem);
    problem.device = Device::cuda;
    Solution gpu = solve(problem);
    EXPECT_NE(gpu.card, "");
    EXPECT_EQ(gpu.sweeps, cpu.sweeps);
    EXPECT_EQ(gpu.stop, cpu.stop);
    EXPECT_TRUE(same_bits(cells_of(gpu), cells_of(cpu)));
    EXPECT_THAT(gpu.relative_residual, testing::NanSensitiveDoubleEq(cpu.relative_residual));
    if (!std::isfinite(cpu.relative_residual) || gpu.sweeps != cpu.sweeps) return gpu;
    EXPECT_TRUE(gpu.history == cpu.history);
    const double rounding = is_relaxation(problem.method) ? 1e-11 : 0;
    for (std::int64_t at = 0; at < cpu.sweeps && !HasFailure(); ++at) {
      EXPECT_NEAR(gpu.residuals[at], cpu.residuals[at], rounding * cpu.residuals[at]) << at;
    }
    return gpu;
  }

  void expect_same_for_each_method(const Size& size, std::int64_t sweeps) {
    for (const Method method : every_method) expect_same(problem_of(size, method, sweeps));
  }

  std::mt19937 bits_{19};
};
using CudaPrecisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Cuda, CudaPrecisions);

TYPED_TEST(Cuda, MatchesAroundTheEdgesOfPacketsAndTiles) {
  for (const std::int64_t columns :
       {1, 2, 3, 4, 5, 63, 64, 65, 127, 129, 257, 513, 1023, 1024, 1025}) {
    for (const std::int64_t rows : {1, 2, 7, 8, 9}) {
      this->expect_same_for_each_method({columns, rows}, 3);
      this->expect_same_for_each_method({columns, rows, 1 + (columns + rows) % 5}, 3);
    }
  }
}

TYPED_TEST(Cuda, MatchesOnRandomSizes) {
  const auto roll = [&](int most) { return static_cast<std::int64_t>(1 + this->bits_() % most); };
  for (int round = 0; round < 8; ++round) {
    this->expect_same_for_each_method({roll(700), roll(300)}, roll(40));
    this->expect_same_for_each_method({roll(150), roll(40), roll(40)}, roll(40));
  }
}

// CUDA allows 65,535 blocks in a grid's second and third directions.
TYPED_TEST(Cuda, MatchesOnLongThinFields) {
  constexpr std::int64_t many = 1'100'001;
  for (const Size& size : {Size{1, many}, Size{many, 1}, Size{many, 3}, Size{1, 1, many},
                           Size{3, many, 1}, Size{1, 1000, 1001}, Size{130, 70'001}}) {
    this->expect_same_for_each_method(size, 2);
  }
}

TYPED_TEST(Cuda, MatchesOnFieldsLargeEnoughForTheLongestRuns) {
  this->expect_same_for_each_method({6001, 5999}, 2);
  this->expect_same_for_each_method({331, 329, 333}, 2);
}

TYPED_TEST(Cuda, KeepsSubnormalNumbers) {
  constexpr TypeParam least = std::numeric_limits<TypeParam>::denorm_min();
  for (const Size& size : {Size{37, 21}, Size{9, 10, 11}}) {
    for (const Method method : every_method) {
      Problem problem = this->problem_of(size, method, 3);
      for (TypeParam& value : std::get<std::vector<TypeParam>>(problem.start)) value *= 64 * least;
      problem.source = double{3 * least};
      const std::vector<TypeParam> cells = this->cells_of(this->expect_same(problem));
      EXPECT_LT(std::ranges::count(cells, 0), size.cells() / 2);
    }
  }
}

TYPED_TEST(Cuda, DivergesAtTheSameSweep) {
  using Limits = std::numeric_limits<TypeParam>;
  for (const TypeParam wild : {Limits::quiet_NaN(), Limits::infinity()}) {
    for (const Size& size : {Size{37, 21}, Size{9, 10, 11}}) {
      for (const Method method : every_method) {
        Problem problem = this->problem_of(size, method, 9);
        // One of each color, since a red cell alone is overwritten before it is read.
        std::fill_n(&std::get<std::vector<TypeParam>>(problem.start)[size.columns * 3 - 2], 2,
                    wild);
        EXPECT_EQ(this->expect_same(problem).stop, Stop::diverged);
        problem.tol2 = 0;
        problem.check_every = 4;
        EXPECT_EQ(this->expect_same(problem).stop, Stop::diverged);
      }
    }
  }
}

TYPED_TEST(Cuda, StopsWithTheCpuEvenOnTheVeryResidual) {
  for (const Size& size : {Size{131, 77}, Size{41, 37, 35}}) {
    for (const Method method : every_method) {
      for (const std::int64_t sweep : {1, 6, 255, 256, 257}) {
        Problem problem = this->problem_of(size, method, 300);
        problem.check_every = sweep % 3 == 0 ? 3 : 1;
        problem.plain = is_relaxation(method);
        const double residual = solve(problem).residuals.at(sweep - 1);
        problem.plain = false;
        for (const double tol2 : {residual * 1.001, residual, std::nextafter(residual, 0.0)}) {
          problem.tol2 = tol2;
          const Solution solution = this->expect_same(problem);
          EXPECT_TRUE(tol2 < residual ||
                      (solution.stop == Stop::converged && solution.sweeps <= sweep));
        }
      }
    }
  }
}

TYPED_TEST(Cuda, ConvergesAndStallsWithTheCpu) {
  for (const Size& size : {Size{1, 1}, Size{67, 45}, Size{19, 17, 21}}) {
    for (const Method method : every_method) {
      for (const std::int64_t every : {1, 7}) {
        Problem problem = this->problem_of(size, method, 1'000'000);
        problem.check_every = every;
        problem.rtol = 1e-3;
        EXPECT_EQ(this->expect_same(problem).stop, Stop::converged);
        problem.rtol = 1e-30;
        const Solution at_floor = this->expect_same(problem);
        EXPECT_EQ(at_floor.stop, at_floor.relative_residual == 0 ? Stop::converged : Stop::stalled);
      }
    }
  }
}

TYPED_TEST(Cuda, GivesTheSameBitsEveryTime) {
  for (const Method method : every_method) {
    Problem problem = this->problem_of({1501, 1203}, method, 30);
    problem.device = Device::cuda;
    const Solution first = solve(problem);
    for (int again = 0; again < 3; ++again) {
      const Solution later = solve(problem);
      EXPECT_TRUE(later.field == first.field && later.residuals == first.residuals);
    }
  }
}

TYPED_TEST(Cuda, AnInterruptLeavesTheFieldOfTheSweepsDone) {
  for (const Method method : {Method::sor, Method::pipelined_cg}) {
    Problem problem = this->problem_of({200, 200}, method, 0);
    problem.device = Device::cuda;
    expect_interrupt_leaves_the_sweeps_done(problem);
  }
}

TYPED_TEST(Cuda, RefusesAFieldTooLargeForTheCard) {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  for (const Size& size : {Size{1 << 20, 1 << 20}, Size{most, most, most}}) {
    const Problem problem{
        .size = size, .precision = precision_of<TypeParam>, .device = Device::cuda};
    EXPECT_THAT([&] { solve(problem); }, refuses("device-memory", find_card().name.c_str()));
  }
  this->expect_same_for_each_method({5, 5}, 2);
}

TEST(CardMemory, CountsEveryArrayWithItsPadding) {
  Problem problem{.size = {5, 10}};
  EXPECT_EQ(card_bytes_needed(problem), 2 * 8 * 10 * 4);
  problem = {.size = {129, 10, 3}, .method = Method::sor, .precision = Precision::f64};
  problem.source = Random{};
  problem.rtol = 1e-4;
  EXPECT_EQ(card_bytes_needed(problem), 5 * 144 * 30 * 8);
}

TEST(CardFailure, IsAnErrorThatNamesTheCause) {
  EXPECT_THAT([] { fail_card("it fell off the bus"); }, refuses("device-failed", "off the bus"));
}

TEST(NoCard, IsAnErrorThatNamesTheCause) {
  if (why_no_card().empty()) GTEST_SKIP() << "this computer has a card";
  const Problem problem{.size = {4, 4}, .device = Device::cuda};
  EXPECT_THAT([&] { solve(problem); }, testing::AnyOf(refuses("no-device", "built without CUDA"),
                                                      refuses("no-device", "NVIDIA driver")));
}

}  // namespace
}  // namespace weft::host
