// The procedure by which `./dev bench accuracy` fits the cost model's constants.
#include "benchmarks/fit.hpp"

#include <gmock/gmock.h>

namespace weft::bench {
namespace {

using testing::ElementsAre;

/// The first two constants are hard to tell apart, and only the last figure feels the third.
Figures cycles(const Constants& c) {
  return {100.0 + 8 * c[0] + 8 * c[1], 50.0 + 4 * c[0] + 3 * c[1], std::max(20.0, 30.0 * c[2])};
}

TEST(Fit, FindsTheConstantsThatMadeTheFigures) {
  EXPECT_THAT(Fit(cycles, cycles({2, 7, 4}), {1, 1, 1}).from({1, 1, 1}), ElementsAre(2, 7, 4));
}

TEST(Fit, LearnsNothingFromAFigureThatIsLeftOut) {
  EXPECT_THAT(Fit(cycles, cycles({2, 7, 4}), {1, 1, 0}).from({1, 1, 1}), ElementsAre(2, 7, 1));
}

TEST(Fit, TakesNoStepThatAMeasurementDoesNotConfirm) {
  const auto steep = [](const Constants& c) { return Figures{100.0 + std::pow(c[0], 4)}; };
  EXPECT_THAT(Fit(steep, steep({4}), {1}).from({1}), ElementsAre(4));
}

}  // namespace
}  // namespace weft::bench
