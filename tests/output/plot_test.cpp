#include "output/plot.hpp"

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
        EXPECT_THAT(plot_svg({.x = {"x", scale}, .y = {"y", scale}, .panels = {{"", {trace}}}}),
                    Not(testing::ContainsRegex("nan|inf")));
      }
    }
  }
}

TEST(Plot, KeepsMarkupAsText) {
  const std::string markup = "<b>&";
  const std::string svg = plot_svg(
      {markup, markup, {markup, Scale::linear, {{1, markup}}}, {markup}, {{markup}}, {{markup}}});
  EXPECT_THAT(svg, HasSubstr(">&lt;b&gt;&amp;<"));
  EXPECT_THAT(svg, Not(HasSubstr("<b>")));
}

}  // namespace
}  // namespace weft::output
