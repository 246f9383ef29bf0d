// Blocking, vectors and threads never change an answer.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "host/reference.hpp"
#include "host/support.hpp"
#include "host/sweepers/blocked.hpp"

namespace weft::host {
namespace {

constexpr std::array methods{Method::jacobi, Method::rbgs, Method::sor};

class Dice {
 public:
  explicit Dice(unsigned seed) : bits_(seed) {}

  Index roll(Index low, Index high) { return low + static_cast<Index>(bits_() % (high - low + 1)); }

  template <class T>
  std::vector<T> values(Index count) {
    std::vector<T> list(count);
    for (T& value : list) value = static_cast<T>(static_cast<double>(bits_()) * 1e-9 - 2);
    return list;
  }

  /// Tiny in a direction as often as not.
  Size size(bool solid) {
    const auto side = [&](Index most) { return roll(1, roll(0, 2) == 0 ? 3 : most); };
    const Index columns = roll(0, 4) == 0 ? 64 * roll(1, 2) : side(solid ? 140 : 300);
    return solid ? Size{columns, side(11), side(11)} : Size{columns, side(40)};
  }

 private:
  std::mt19937 bits_;
};

/// A problem, and the reference at its start.
template <class T>
struct Case {
  Case(Dice& dice, const Size& size, Method method)
      : reference{size, method, static_cast<T>(optimal_omega(size)), dice.values<T>(size.cells()),
                  dice.values<T>(size.cells())},
        problem{.size = size,
                .method = method,
                .precision = precision_of<T>,
                .start = reference.u,
                .source = reference.f} {
    if (dice.roll(0, 1) == 0) set_source(reference.f[0]);
  }

  void set_source(T number) {
    problem.source = double{number};
    std::ranges::fill(reference.f, number);
  }

  std::vector<double> run_reference(Index sweeps) {
    std::vector<double> residuals(sweeps);
    std::ranges::generate(residuals, [&] { return reference.sweep(); });
    return residuals;
  }

  Reference<T> reference;
  Problem problem;
};

void expect_close(const std::vector<double>& found, const std::vector<double>& wanted) {
  ASSERT_EQ(found.size(), wanted.size());
  for (std::size_t at = 0; at < found.size(); ++at) {
    ASSERT_NEAR(found[at], wanted[at], 1e-11 * wanted[at]) << "sweep " << at + 1;
  }
}

template <class T>
class Exactness : public testing::Test {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  /// Calls `claim` on random cases of each method and dimension, with each instruction set.
  template <class Claim>
  static void for_all(int cases, Claim claim) {
    Dice dice{6};
    for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_STATIC_TARGET}) {
      hwy::SetSupportedTargetsForTest(0);
      if ((hwy::SupportedTargets() & target) == 0 && target != HWY_STATIC_TARGET) continue;
      hwy::SetSupportedTargetsForTest(target);
      for (int number = 0; number < 6 * cases; ++number) {
        Case<T> one{dice, dice.size(number % 2 == 1), methods.at(number % 3)};
        SCOPED_TRACE(testing::Message()
                     << to_string(one.problem.method) << ' ' << to_string(one.problem.size) << ' '
                     << vector_instruction_set());
        claim(one, dice);
      }
    }
  }

  static void expect_both_loops_match(Case<T>& one, Index sweeps) {
    one.problem.maxit = sweeps;
    const std::vector<double> residuals = one.run_reference(sweeps);
    for (const bool plain : {true, false}) {
      one.problem.plain = plain;
      const Solution solution = solve(one.problem);
      EXPECT_TRUE(same_bits(std::get<std::vector<T>>(solution.field), one.reference.u)) << plain;
      if (std::isnormal(residuals.back())) expect_close(solution.residuals, residuals);
    }
  }
};
using Precisions = testing::Types<float, double>;
TYPED_TEST_SUITE(Exactness, Precisions);

TYPED_TEST(Exactness, BothLoopsMatchTheReference) {
  this->for_all(
      8, [&](auto& one, Dice& dice) { this->expect_both_loops_match(one, dice.roll(1, 21)); });
}

TYPED_TEST(Exactness, NarrowFieldsMatchTheReference) {
  Dice dice{7};
  for (const Size& size : {Size{1, 70'001}, Size{2, 17'000}, Size{1, 1, 17'000}, Size{2, 1, 17'000},
                           Size{2, 131, 130}, Size{1, 17'000, 1}}) {
    for (const Method method : methods) {
      Case<TypeParam> one{dice, size, method};
      EXPECT_TRUE(uses_plain_loop(one.problem));
      this->expect_both_loops_match(one, 2);
    }
  }
}

TEST(Memory, OfANarrowFieldIsAboutThatOfASquareOne) {
  const double square = bytes_needed({.size = {1000, 1000}});
  for (const Size& size :
       {Size{1, 1'000'000}, Size{1, 1, 1'000'000}, Size{1, 1000, 1000}, Size{4, 250'000}})
    EXPECT_LT(bytes_needed({.size = size}), 2 * square) << to_string(size);
}

TYPED_TEST(Exactness, SubnormalValuesRoundAlike) {
  constexpr TypeParam least = std::numeric_limits<TypeParam>::denorm_min();
  this->for_all(2, [&](auto& one, Dice& dice) {
    for (TypeParam& value : one.reference.u) value *= 8 * least;
    one.problem.start = one.reference.u;
    one.set_source(dice.roll(0, 1) == 0 ? 0 : 3 * least);
    this->expect_both_loops_match(one, 2);
  });
}

TYPED_TEST(Exactness, AnyTilingMatchesTheReference) {
  this->for_all(10, [](auto& one, Dice& dice) {
    Fields<TypeParam> fields{one.problem, 1};
    const Layout& layout = fields.layout();
    const auto cut = [&](Index length) {
      return Cut{length, dice.roll(1, std::min<Index>(length, 4))};
    };
    const Tiling tiling{.sweeps = dice.roll(1, layout.stencil.solid ? 5 : 16),
                        .levels_per_sweep = layout.stencil.colors(),
                        .slabs = cut(layout.slabs),
                        .rows = cut(layout.rows),
                        .chunks = cut(layout.chunks),
                        .wave = dice.roll(1, 5),
                        .bypass_cache = dice.roll(0, 1) == 0};
    BlockedSweeper<TypeParam> sweeper{fields, tiling, 1};
    for (const Index sweeps : {tiling.sweeps, dice.roll(1, tiling.sweeps)}) {
      expect_close(sweeper.look_ahead(sweeps), one.run_reference(sweeps));
      fields.swap();
    }
    EXPECT_TRUE(same_bits(fields.values(), one.reference.u));
  });
}

TYPED_TEST(Exactness, BlockedStopsWithPlainEvenOnTheVeryResidual) {
  this->for_all(4, [](auto& one, Dice& dice) {
    Problem& problem = one.problem;
    problem.maxit = 40;
    problem.check_every = dice.roll(1, 3);
    problem.plain = true;
    const double residual = solve(problem).residuals.at(problem.check_every * dice.roll(1, 13) - 1);
    for (const double tol2 : {residual * 1.001, residual, std::nextafter(residual, 0.0)}) {
      problem.tol2 = tol2;
      problem.plain = true;
      const Solution plain = solve(problem);
      problem.plain = false;
      const Solution blocked = solve(problem);
      EXPECT_EQ(blocked.stop, plain.stop);
      EXPECT_TRUE(blocked.field == plain.field);
      expect_close(blocked.residuals, plain.residuals);
    }
  });
}

TEST(Threads, ChangeNoBitOfTheFieldOrTheResiduals) {
  for (const Size& size : {Size{2100, 601}, Size{33, 201, 131}}) {
    for (const Method method : methods) {
      Problem problem{.size = size, .method = method, .start = Random{1}, .maxit = 18};
      std::vector<Solution> alone;
      for (const bool plain : {true, false}) {
        problem.plain = plain;
        problem.threads = 1;
        alone.push_back(solve(problem));
        for (const int threads : {2, 5}) {
          problem.threads = threads;
          const Solution shared = solve(problem);
          EXPECT_GT(shared.threads, 1);
          EXPECT_TRUE(shared.field == alone.back().field);
          EXPECT_EQ(shared.residuals, alone.back().residuals);
        }
      }
      EXPECT_TRUE(alone[0].field == alone[1].field) << to_string(size) << to_string(method);
      expect_close(alone[1].residuals, alone[0].residuals);
    }
  }
}

}  // namespace
}  // namespace weft::host
