#include "output/plots/page.hpp"

#include <gmock/gmock.h>

#include "output/pictures/svg.hpp"
#include "output/plots/cell_map.hpp"
#include "output/plots/heat_chart.hpp"
#include "output/plots/paragraph.hpp"
#include "output/plots/plot.hpp"

namespace weft::output {
namespace {

constexpr Paper one_column{240, 170};

int occurrences(std::string_view text, std::string_view part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

/// The frames that a page gives to so many charts, as their two corners.
std::vector<std::pair<PlotPoint, PlotPoint>> frames_on(const Page& page, std::size_t count) {
  std::vector<std::pair<PlotPoint, PlotPoint>> frames;
  const auto note = [&](const Frame& it) {
    frames.push_back({{it.left, it.top}, {it.left + it.width, it.bottom()}});
    return std::string();
  };
  const Ruler ruler({"Axis"}, {1, 5000});
  draw_page(page, std::vector<Chart>(count, {"Chart", ruler, ruler, note}));
  return frames;
}

TEST(Page, KeepsItsFramesApartAndOnThePaper) {
  const double units = ordinary_type / 8;
  for (const std::size_t count : {1, 2, 3, 4}) {
    const auto frames = frames_on({"Title", "Caption", {{"series"}}, {240, 240}}, count);
    ASSERT_EQ(frames.size(), count);
    for (std::size_t index = 0; index < count; ++index) {
      const auto [first, last] = frames[index];
      EXPECT_GT(std::min(first.x, first.y), 0);
      EXPECT_LT(std::max(last.x, last.y), 240 * units);
      if (index == 0) continue;
      const PlotPoint before = frames[index - 1].second;
      EXPECT_TRUE(first.x > before.x || first.y > before.y) << count;
    }
  }
}

TEST(Page, ShrinksItsTypeOnlyIfTheChartsWouldNotFit) {
  Plot plot{.page = {.paper = one_column}, .panels = std::vector<Panel>(2)};
  EXPECT_EQ(draw(plot).type, 8);
  EXPECT_FALSE(draw(plot).shrunk);
  plot.panels.resize(30);
  EXPECT_TRUE(draw(plot).shrunk);
  EXPECT_THAT(draw(plot).svg, testing::HasSubstr(R"(width="240.00pt" height="170.00pt")"));
  plot.page.paper.height.reset();
  EXPECT_FALSE(draw(plot).shrunk);
}

TEST(Page, LabelsASharedAxisOnce) {
  const Panel panel{"", {{{}, {{1, 700}}}}};
  Plot plot{.x = {"Across"}, .y = {"Up"}, .panels = {panel, panel}};
  const std::string shared = draw(plot).svg;
  for (const char* once : {">600<", ">Across<", ">Up<"}) EXPECT_EQ(occurrences(shared, once), 1);
  plot.shares_y = false;
  plot.panels.back().traces.front().points.front().y = 650;
  EXPECT_EQ(occurrences(draw(plot).svg, ">600<"), 2);
}

TEST(Page, ThinsLabelsEvenlyWhereTheyWouldMeet) {
  Plot plot{.page = {.paper = one_column}, .panels = {{}}};
  for (int tick = 0; tick < 9; ++tick)
    plot.x.ticks.push_back({1.0 * tick, "long label " + std::to_string(tick)});
  const std::string svg = draw(plot).svg;
  for (int tick = 0; tick < 9; ++tick)
    EXPECT_EQ(occurrences(svg, "label " + std::to_string(tick)), tick % 2 == 0) << tick;
  plot.x.names = true;
  EXPECT_EQ(occurrences(draw(plot).svg, "rotate(-45)"), 9);
}

TEST(Page, TakesAHeatMapBesideAPlotWithOtherAxes) {
  HeatCells cells{.heats = {2, 1}, .width = 2, .height = 1, .coldest = "cold", .hottest = "hot"};
  cells.heats[{1, 0}] = 1;
  const Chart curve{"", Ruler({"Sweep"}, {1, 9}), Ruler({"Residual"}, {1, 9}), grid_svg};
  const std::string svg = draw_page({}, {heat_chart(cells), curve}).svg;
  for (const char* once :
       {">x<", ">y<", ">Sweep<", ">Residual<", ">hot<", R"(fill="#d9d9d9")", R"(fill="#6e0023")"}) {
    EXPECT_EQ(occurrences(svg, once), 1) << once;
  }
}

TEST(Paragraph, BreaksAtSpacesAndNeverWithinACharacter) {
  const auto lines = [](std::string_view words, double width) {
    return Paragraph(words, width, 10).svg(0, 0, "start");
  };
  const double fits = svg::text_width("one two", 10);
  EXPECT_EQ(occurrences(lines("one two three", fits + 0.1), ">one two<"), 1);
  EXPECT_EQ(occurrences(lines("one two three", fits - 0.1), ">one<"), 1);
  EXPECT_EQ(occurrences(lines("格格格格", 25), ">格格<"), 2);
  EXPECT_EQ(occurrences(lines("éé", 0), ">é<"), 2);
}

TEST(CellMap, ShowsAndExplainsItsNotesOnlyIfTheyHaveRoom) {
  CellMap map{.page = {.paper = one_column},
              .x = {"", {"a"}},
              .y = {"", {"b"}},
              .panels = {{"", {{.styles = {0}, .note = "12%"}}}},
              .notes_meaning = "Leads."};
  EXPECT_THAT(draw(map).svg, AllOf(testing::HasSubstr(">12%<"), testing::HasSubstr("Leads.")));
  map.x.labels.resize(30, "a");
  EXPECT_THAT(draw(map).svg, Not(testing::ContainsRegex("12%|Leads")));
}

}  // namespace
}  // namespace weft::output
