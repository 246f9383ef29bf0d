#include "commands/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include <latch>
#include <thread>

#include "commands/sweep/plan/plan.hpp"
#include "commands/sweep/trends.hpp"
#include "support/thread_ranks.hpp"

namespace weft::commands {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Texts = std::vector<std::string>;

SweepPlan plan_of(const std::vector<Assignment>& settings) {
  return plan_sweep("made-up", settings, {}, {});
}

SweepRow row_with(double y) { return {{{"status", "finished"}, {"y", std::to_string(y)}}}; }

TEST(SweepValues, ExpandListsAndRanges) {
  for (const auto& [text, values] : std::vector<std::pair<std::string, Texts>>{
           {"chain, tree", {"chain", "tree"}},
           {"2x2..16x16", {"2x2", "4x4", "8x8", "16x16"}},
           {"2X1..9×1", {"2x1", "4x1", "8x1"}},
           {"2x2x1..6x4x1:2", {"2x2x1", "4x4x1", "6x4x1"}},
           {"1..16:3", {"1", "4", "7", "10", "13", "16"}},
           {"0,3..12,100", {"0", "3", "6", "12", "100"}},
           {"-0.3..0.1:0.1", {"-0.3", "-0.2", "-0.1", "0", "0.1"}},
           {"1e-5..1e-3:x10", {"1e-05", "0.0001", "0.001"}},
           {"../a.npy,a\\,b,[1,2]", {"../a.npy", "a,b", "[1,2]"}},
           {"0x10..0x40", {"0x10..0x40"}}}) {
    EXPECT_EQ(expand_values("N", text), values) << text;
  }
}

TEST(SweepValues, RefuseWhatCannotBeMeant) {
  for (const char* text : {"1,,2", "1,", "8..2", "0..8", "1..", "1..z", "2..8x8", "1..8:0",
                           "1..8:-1", "1..8:x1", "1..8:", "1..inf"}) {
    EXPECT_THAT([&] { expand_values("N", text); }, ThrowsMessage<Error>(HasSubstr("bad-sweep")))
        << text;
  }
}

TEST(SweepPlan, HoldsUpToTheLimit) {
  EXPECT_EQ(plan_of({{"--n", "", "1..100000:1"}}).points.size(), max_sweep_points);
  for (const auto& lists :
       std::vector<std::vector<Assignment>>{{{"--n", "", "0..100000:1"}},
                                            {{"--n", "", "1e20..1e21:1"}},
                                            {{"--n", "", "1..11:1"}, {"--m", "", "1..9091:1"}}}) {
    EXPECT_THAT([&] { plan_of(lists); }, ThrowsMessage<Error>(HasSubstr("sweep-too-large")));
  }
}

TEST(SweepPlan, VariesTheLastListFastestAndKeepsColumnsApart) {
  const SweepPlan plan =
      plan_sweep("run", {{"--n", "", "1,2,1"}, {"--m", "", "7"}, {"parameters", "cycles", "a,b"}},
                 {}, {"cycles"});
  EXPECT_THAT(plan.columns, ElementsAre("n", "cycles_"));
  ASSERT_EQ(plan.points.size(), 4);
  EXPECT_THAT(plan.points[1].cells, ElementsAre("1", "b"));
  EXPECT_EQ(plan.points[1].settings.size(), 3);
}

TEST(Sweep, RunsPointsSideBySide) {
  std::latch all_running(3);
  const auto meet = [&](const SweepPoint&, const PointOptions&) {
    all_running.arrive_and_wait();
    return row_with(1);
  };
  EXPECT_EQ(run_sweep(plan_of({{"--n", "", "1,2,3"}}), meet, {.jobs = 3}).done(), 3);
}

TEST(Sweep, RunsAloneThosePointsThatAreTimedOrFillTheMemory) {
  for (const SweepOptions& options :
       {SweepOptions{.timed = true, .jobs = 4}, SweepOptions{.jobs = 4, .memory_bytes = 399},
        SweepOptions{.jobs = 4, .memory_bytes = 1}}) {
    std::atomic<int> running = 0;
    const auto run = [&](const SweepPoint&, const PointOptions& share) {
      share.claim_memory(100);
      EXPECT_EQ(++running, 1);
      std::this_thread::sleep_for(5ms);
      --running;
      return row_with(1);
    };
    EXPECT_EQ(run_sweep(plan_of({{"--n", "", "1..8:1"}}), run, options).done(), 8);
  }
}

TEST(Sweep, SharesItsPointsAmongRanksAndGivesEachAllTheRows) {
  std::array<std::atomic<int>, 3> runs{};
  test::on_ranks(3, [&](engine::Ranks& ranks) {
    const auto run = [&](const SweepPoint& point, const PointOptions&) {
      ++runs.at(ranks.rank());
      return row_with(std::stod(point.cells[0]));
    };
    const SweepResult result =
        run_sweep(plan_of({{"--n", "", "0..9:1"}}), run, {.jobs = 1, .ranks = &ranks});
    for (int n = 0; n < 10; ++n) EXPECT_EQ(figure_of(result.rows[n].value_or(SweepRow{}), "y"), n);
  });
  EXPECT_EQ(runs[0] + runs[1] + runs[2], 10);
  for (const std::atomic<int>& count : runs) EXPECT_GT(count, 0);
}

TEST(Sweep, FailsOnEveryRankIfOneCannotGoOn) {
  test::on_ranks(2, [&](engine::Ranks& ranks) {
    const SweepOptions options{.csv = "no-such-folder/rows.csv", .ranks = &ranks};
    EXPECT_THAT(
        [&] { run_sweep(plan_of({}), {}, options); },
        ThrowsMessage<Error>(HasSubstr(ranks.rank() == 0 ? "cannot-write" : "rank-failed")));
  });
}

TEST(Sweep, KeepsWhatFinishedBeforeAnInterruption) {
  std::atomic<bool> stop = false;
  const auto run = [&](const SweepPoint& point, const PointOptions& options) {
    if (point.cells[0] != "3") return row_with(1);
    stop = true;
    while (!*options.stop) std::this_thread::yield();
    return SweepRow{{{"status", "interrupted"}}};
  };
  EXPECT_EQ(run_sweep(plan_of({{"--n", "", "1..9:1"}}), run, {.jobs = 1, .stop = &stop}).done(), 2);
}

TEST(Sweep, PassesOnAnExceptionThatIsNoMistakeOfTheUsers) {
  const auto run = [](const SweepPoint&, const PointOptions&) -> SweepRow {
    throw std::logic_error("ours");
  };
  EXPECT_THROW(run_sweep(plan_of({{"--n", "", "1..9:1"}}), run, {}), std::logic_error);
}

TEST(SweepTrends, FitEachCurveAndFindWhereTwoCross) {
  const auto run = [](const SweepPoint& point, const PointOptions&) {
    const double side = sides_of(point.cells[1]).front();
    const std::map<std::string, double> ys{
        {"steep", 3 * side}, {"flat", 10 + side}, {"touching", side == 4 ? 12 : 1}};
    return row_with(ys.at(point.cells[0]));
  };
  const SweepResult result = run_sweep(
      plan_of({{"--kind", "", "steep,flat,touching"}, {"--grid", "", "2x2..16x16"}}), run, {});
  const Trends trends =
      find_trends(result, choose_abscissa(result.plan, {}).value_or(Abscissa{}), "y");
  EXPECT_EQ(trends.x.measure, "side");
  const CurveGroup& group = trends.groups.at(0);
  EXPECT_NEAR(group.curves.at(0).fit.value_or(Fit{}).exponent.value_or(0), 1, 1e-12);
  const Fit flat = group.curves.at(1).fit.value_or(Fit{});
  EXPECT_DOUBLE_EQ(flat.slope, 1);
  EXPECT_DOUBLE_EQ(flat.intercept, 10);
  ASSERT_EQ(group.crossings.size(), 1);
  EXPECT_EQ(trends.series[group.crossings[0].lower_after], "flat");
  EXPECT_EQ(group.crossings[0].before, "4x4");
  EXPECT_DOUBLE_EQ(group.crossings[0].x, 5);
}

TEST(SweepTrends, MeasureASizeByWhatChanges) {
  for (const auto& [list, measure, place] :
       std::vector<std::tuple<std::string, std::string, double>>{
           {"2x3,8x3", "width", 8}, {"8x1,8x3", "height", 3}, {"2x2,8x3", "product", 24}}) {
    const Abscissa x = choose_abscissa(plan_of({{"--grid", "", list}}), {}).value_or(Abscissa{});
    EXPECT_EQ(x.measure, measure);
    EXPECT_EQ(x.places.at("8x3"), place);
  }
}

}  // namespace
}  // namespace weft::commands
