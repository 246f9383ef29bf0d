#include "output/plots/plot.hpp"

#include <gmock/gmock.h>

#include <limits>

namespace weft::output {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> labels(Scale scale, const std::vector<double>& values) {
  std::vector<std::string> found;
  const Ruler ruler({.scale = scale}, values);
  for (const Tick& tick : ruler.ticks()) {
    if (!tick.label.empty()) found.push_back(tick.label);
  }
  return found;
}

TEST(Ruler, PutsTicksAtRoundNumbers) {
  EXPECT_THAT(labels(Scale::linear, {1200, 4100}),
              ElementsAre("0", "1,000", "2,000", "3,000", "4,000"));
  EXPECT_THAT(labels(Scale::linear, {-0.25, 0.1}), ElementsAre("-0.2", "-0.1", "0", "0.1"));
  EXPECT_THAT(labels(Scale::logarithmic, {0.5, 4000}), ElementsAre("1", "10", "100", "1,000"));
  EXPECT_THAT(labels(Scale::logarithmic, {18, 210}), ElementsAre("20", "50", "100", "200"));
}

TEST(Ruler, SpacesEqualRatiosEquallyOnALogScale) {
  const Ruler ruler({.scale = Scale::logarithmic}, {1, 100});
  EXPECT_DOUBLE_EQ(ruler.share(10), 0.5);
  EXPECT_GT(ruler.share(1), 0);
  EXPECT_LT(ruler.share(100), 1);
}

TEST(Ruler, TakesALogScaleOnlyForAWidePositiveRange) {
  EXPECT_EQ(scale_for({2, 32}), Scale::logarithmic);
  EXPECT_EQ(scale_for({2, 31}), Scale::linear);
  EXPECT_EQ(scale_for({0, 1000}), Scale::linear);
}

TEST(Ruler, WritesLargeAndSmallNumbersAsPowersOfTen) {
  const Ruler ruler({.scale = Scale::logarithmic, .least = 1e-5, .most = 2e-3}, {});
  EXPECT_EQ(ruler.ticks().front().label, "10");
  EXPECT_EQ(ruler.ticks().front().power, "−5");
  EXPECT_EQ(ruler.ticks().back().label, "2×10");
  EXPECT_EQ(ruler.ticks().back().power, "−3");
}

TEST(Ruler, KeepsFixedEndsWhateverItsValues) {
  const Axis axis{.least = 10, .most = 30};
  const Ruler ruler(axis, {1, 1000});
  EXPECT_EQ(ruler, Ruler(axis, {15}));
  EXPECT_DOUBLE_EQ(ruler.share(20), 0.5);
  EXPECT_TRUE(ruler.covers(30));
  EXPECT_FALSE(ruler.covers(30.01));
  EXPECT_EQ(ruler.ticks().front().label, "10");
  EXPECT_EQ(ruler.ticks().back().label, "30");
}

TEST(Ruler, MovesItsFreeEndPastAFixedOne) {
  EXPECT_DOUBLE_EQ(Ruler({.least = 100}, {1, 2}).share(100), 0);
  EXPECT_GT(Ruler({.least = 100}, {1, 2}).share(101), 0);
  EXPECT_DOUBLE_EQ(Ruler({.most = -100}, {1, 2}).share(-100), 1);
}

TEST(Plot, HasOnlyFiniteCoordinatesWhateverItsValues) {
  using Limits = std::numeric_limits<double>;
  const std::vector<double> values{0,
                                   -1,
                                   1,
                                   1e300,
                                   Limits::max(),
                                   Limits::denorm_min(),
                                   Limits::infinity(),
                                   Limits::quiet_NaN()};
  for (const Scale scale : {Scale::linear, Scale::logarithmic}) {
    for (const double first : values) {
      for (const double second : values) {
        const Trace trace{{0, LineStyle::solid, Marker::filled},
                          {{first, first}, {second, second}}};
        EXPECT_THAT(draw(Plot{.x = {"x", scale}, .y = {"y", scale}, .panels = {{"", {trace}}}}).svg,
                    Not(testing::ContainsRegex("nan|inf")));
      }
    }
  }
}

TEST(Plot, KeepsMarkupAsText) {
  const std::string markup = "<b>&";
  const std::string svg = draw(Plot{{markup, markup, {{markup}}},
                                    {markup, Scale::linear, {{1, markup}}},
                                    {markup},
                                    {{markup}}})
                              .svg;
  EXPECT_THAT(svg, HasSubstr(">&lt;b&gt;&amp;<"));
  EXPECT_THAT(svg, Not(HasSubstr("<b>")));
}

}  // namespace
}  // namespace weft::output
