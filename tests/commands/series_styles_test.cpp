#include "commands/shared/series_styles.hpp"

#include <gmock/gmock.h>

#include <set>

#include "commands/collective/collective.hpp"
#include "output/pictures/pen.hpp"

namespace weft::commands {
namespace {

using output::hue_count;

/// How many different remainders the values' styles have: hues by 9, and markers by 8.
std::size_t kinds_among(const auto& values, std::size_t kinds) {
  std::set<std::size_t> found;
  for (const std::string_view value : values) found.insert(style_of_value(value) % kinds);
  return found.size();
}

TEST(SeriesStyles, GiveEachAlgorithmAHueAndAMarkerOfItsOwn) {
  std::set<std::string_view> names(algorithm_names.begin(), algorithm_names.end());
  names.insert("in-router");
  EXPECT_EQ(kinds_among(names, hue_count), names.size());
  EXPECT_EQ(kinds_among(names, output::style_count / hue_count), names.size());
}

TEST(SeriesStyles, GiveTheUsualNumbersAHueEach) {
  EXPECT_EQ(kinds_among(std::array{"1", "2", "4", "8", "16", "32", "64", "128", "256"}, hue_count),
            9);
  EXPECT_EQ(kinds_among(std::array{"0", "1", "2", "3", "4", "5", "6", "7"}, hue_count), 8);
  EXPECT_EQ(kinds_among(std::array{"2x2", "4x4", "8x8", "16x16", "32x32", "512x512"}, hue_count),
            6);
}

TEST(SeriesStyles, DoNotDependOnTheOtherSeries) {
  EXPECT_EQ(styles_of({"base", "tree", "mine"}, {}).back(), styles_of({"mine"}, {}).front());
}

TEST(SeriesStyles, ChangeOnlyTheMarkerOfASeriesThatWouldLookLikeAnother) {
  EXPECT_THAT(made_distinct({1, 1, 10, 1}), testing::ElementsAre(1, 19, 10, 28));
}

}  // namespace
}  // namespace weft::commands
