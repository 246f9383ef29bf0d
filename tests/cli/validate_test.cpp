// weft validate, and the page that carries its table.
#include "commands/validate/validate.hpp"

#include <map>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using namespace commands;

using testing::HasSubstr;

TEST(Validate, PassesWithTheTableThatTheManualShows) {
  const Reply reply = weft("validate");
  EXPECT_EQ(reply.code, 0) << reply.err;
  EXPECT_THAT(contents("docs/accuracy.md"), HasSubstr("```text\n" + reply.out + "```\n"));
}

TEST(Validate, NamesTheFiguresAndRankingsThatATuningSpoils) {
  // So dear a sum makes the 4 x 4 one slower than the scalar loop over 8 x 8.
  const Reply reply = weft("validate --tune vector.dot_row=100 --json -");
  EXPECT_EQ(reply.code, 1);
  EXPECT_THAT(reply.err, says("error[figure-missed]", "error[wrong-ranking]", "sum of squares"));
  EXPECT_EQ(reply.at("/validate/passed"), "false");
  EXPECT_EQ(reply.at("/validate/figures/0/verdict"), "met");
  EXPECT_EQ(reply.at("/validate/figures/0/reason"), "");
  EXPECT_EQ(reply.at("/validate/figures/2/name"), "2x2 PEs, block 4: update");
  EXPECT_EQ(reply.at("/validate/figures/2/verdict"), "missed");
  EXPECT_EQ(reply.number("/validate/figures/2/published"), 154);
  EXPECT_GT(reply.number("/validate/figures/2/ours"), 400);
}

TEST(Validate, ShowsTheCloseRankingsThatAreOutOfOrderWithoutJudgingThem) {
  const Reply text = weft("validate");
  const Reply json = weft("validate --json -");
  EXPECT_EQ(json.at("/validate/passed"), "true");
  EXPECT_THAT(json.err, testing::Not(HasSubstr("wrong-ranking")));

  const Json report = Json::parse(json.out).at("validate");
  std::map<std::string, Json> figures;
  for (const Json& figure : report.at("figures")) figures[figure.at("name")] = figure;

  std::string out_of_order;
  for (const Json& ranking : report.at("close_rankings")) {
    const std::string faster = ranking.at("faster");
    const std::string slower = ranking.at("slower");
    const auto is_less = [&](const char* key) {
      return figures.at(faster).at(key) < figures.at(slower).at(key);
    };
    EXPECT_TRUE(is_less("published")) << ranking;
    EXPECT_EQ(ranking.at("agrees"), is_less("ours")) << ranking;
    EXPECT_THAT(report.at("rankings").dump(), testing::Not(HasSubstr(ranking.dump())));
    if (!is_less("ours"))
      out_of_order += fmt::format("  {}\n    is published as faster than {}\n", faster, slower);
  }
  ASSERT_NE(out_of_order, "");
  EXPECT_THAT(text.out, says(fmt::format("Of {} more pairs", report.at("close_rankings").size())));
  EXPECT_THAT(text.out, testing::EndsWith("these are out of order:\n" + out_of_order));
}

TEST(Validate, TimesALessonWhosePhasesAreThoseOfTheBundledSolver) {
  FigureSet set = published_sets().front();
  measure(set, {});
  const Reply solved = weft("solve --grid 2x2 --block 4 --maxit 3 --json -");
  constexpr double counter_read = 2;  // A load and a store, which a `phase` does without.
  for (const auto& [phase, figure] : {std::pair{0, 0}, {1, 2}, {2, 3}}) {
    EXPECT_NEAR(solved.number(fmt::format("/phases/{}/last/max", phase)),
                set.figures[figure].ours - counter_read, 1);
  }
}

TEST(Validate, JudgesNothingByARunThatDidNotFinish) {
  const Reply reply = weft("validate --max-cycles 10");
  EXPECT_EQ(reply.code, 5);
  EXPECT_EQ(reply.out, "");
  EXPECT_THAT(reply.err, HasSubstr("error[cycle-limit]"));
}

TEST(Validate, RefusesAnUnknownConstant) {
  const Reply reply = weft("validate --tune scalar.brnch=3");
  EXPECT_EQ(reply.code, 2);
  EXPECT_THAT(reply.err, HasSubstr("scalar.branch"));
}

TEST(Validate, MeetsAFigureUpToEitherToleranceAndNoFurther) {
  const auto verdict = [](double published, double ours, int known_miss = 0) {
    const Tolerance tolerance{.percent = 5, .cycles = 2};
    return PublishedFigure{.published = published,
                           .ours = ours,
                           .tolerance = tolerance,
                           .known_miss_percent = known_miss}
        .verdict();
  };
  EXPECT_EQ(verdict(100, 105), Verdict::met);
  EXPECT_EQ(verdict(100, 106), Verdict::missed);
  EXPECT_EQ(verdict(18, 16), Verdict::met);
  EXPECT_EQ(verdict(18, 15), Verdict::missed);
  EXPECT_EQ(verdict(100, 80, 20), Verdict::known_miss);
  EXPECT_EQ(verdict(100, 79, 20), Verdict::missed);
}

}  // namespace
}  // namespace weft::cli
