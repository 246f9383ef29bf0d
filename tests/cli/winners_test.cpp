#include <array>
#include <sstream>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

/// Has a finished sweep whose cycles each test replaces with its own.
class Winners : public InScratchFolder {
 protected:
  /// For chain, tree and star in turn, on 2x1 and then on 4x1. A point with none has deadlocked.
  static Reply judge(const std::array<std::string, 6>& cycles, const std::string& options) {
    const std::string sweep =
        "sweep collective reduce --algorithm chain,tree,star --grid 2x1,4x1 --csv s.csv ";
    EXPECT_EQ(weft(sweep).code, 0);
    std::istringstream lines(contents("s.csv"));
    std::string csv;
    std::getline(lines, csv);
    for (const std::string& figure : cycles) {
      constexpr std::string_view status = "finished,";
      std::string line;
      std::getline(lines, line);
      const std::size_t start = line.find(status);
      line.replace(start, line.find(',', start + status.size()) - start,
                   figure.empty() ? "deadlock," : "finished," + figure);
      csv += '\n' + line;
    }
    write("s.csv", csv + '\n');
    return weft(sweep + "--resume --winners algorithm " + options);
  }
};

TEST_F(Winners, AreThoseWithTheLeastCyclesOfTheRows) {
  const Reply reply = weft(
      "sweep collective reduce --length 1,256 --algorithm chain,tree --grid 16x1,32x1 "
      "--winners algorithm --json -");
  EXPECT_EQ(reply.at("/sweep/contest/over"), R"(["grid","length"])");
  EXPECT_EQ(reply.at("/sweep/winners/0/at"), R"({"grid":"16x1","length":1})");
  EXPECT_EQ(reply.at("/sweep/winners/0/winner"), "tree");
  EXPECT_EQ(reply.at("/sweep/winners/0/value"),
            weft("collective reduce --algorithm tree --grid 16x1 --length 1 --json -")
                .at("/collective/cycles"));
  EXPECT_EQ(reply.at("/sweep/winners/1/at/length"), "256");
  EXPECT_EQ(reply.at("/sweep/winners/1/winner"), "chain");
}

TEST_F(Winners, ShareATieAndLeadTheBestOfTheRest) {
  const std::array<std::string, 6> cycles{"100", "250", "100", "100", "120", "300"};
  const Reply reply = judge(cycles, "--json -");
  EXPECT_EQ(reply.at("/sweep/winners/0/winner"), "chain");
  EXPECT_EQ(reply.at("/sweep/winners/0/tied"), R"(["tree"])");
  EXPECT_EQ(reply.at("/sweep/winners/0/runner_up"), "star");
  EXPECT_DOUBLE_EQ(reply.number("/sweep/winners/0/margin"), 0.2);
  EXPECT_THAT(judge(cycles, "--plot p.svg").out, says("chain = tree 20%", "tree 2.5×"));
  EXPECT_THAT(contents("p.svg"), says(">chain<", ">tree<", ">20%<", "Split: a tie"));
  EXPECT_THAT(contents("p.svg"), Not(testing::ContainsRegex(">star<|Hatched|corner")));
}

TEST_F(Winners, TieUpToTheShareThatIsGiven) {
  const Reply reply = judge({"100", "100", "103", "104", "200", "200"}, "--tie 3 --json -");
  EXPECT_EQ(reply.at("/sweep/winners/0/tied"), R"(["tree"])");
  EXPECT_EQ(reply.at("/sweep/winners/1/tied"), "[]");
}

TEST_F(Winners, AreHatchedUnderALeadOfFivePercent) {
  judge({"100", "100", "105", "105", "200", "200"}, "--plot p.svg");
  EXPECT_THAT(contents("p.svg"), Not(says("Hatched")));
  judge({"100", "100", "104", "105", "200", "200"}, "--plot p.svg");
  EXPECT_THAT(contents("p.svg"), says("Hatched"));
}

TEST_F(Winners, MayBeThoseWithTheMost) {
  const Reply reply = judge({"100", "1", "150", "1", "120", "1"}, "--best most --json -");
  EXPECT_EQ(reply.at("/sweep/winners/0/winner"), "tree");
  EXPECT_DOUBLE_EQ(reply.number("/sweep/winners/0/margin"), 0.25);
  EXPECT_EQ(reply.at("/sweep/winners/1/margin"), "null");
  EXPECT_EQ(weft("sweep host --size 4x4 --method jacobi,sor --maxit 2 --winners method "
                 "--y updates_per_second --json -")
                .at("/sweep/contest/best"),
            "most");
}

TEST_F(Winners, AreNeverPointsThatFailed) {
  const std::array<std::string, 6> cycles{"", "", "100", "", "120", ""};
  const Reply reply = judge(cycles, "--json -");
  EXPECT_EQ(reply.at("/sweep/winners/0/winner"), "tree");
  EXPECT_EQ(reply.at("/sweep/winners/0/missing"), R"(["chain"])");
  EXPECT_EQ(reply.at("/sweep/winners/1/winner"), "null");
  EXPECT_THAT(judge(cycles, "--plot p.svg").out, says("tree 20% *  -"));
  EXPECT_THAT(contents("p.svg"), says("Dark corner", "Dash", "chain: no result"));
}

TEST_F(Winners, GetAPanelForEachValueOfAThirdColumn) {
  const Reply reply = weft(
      "sweep collective reduce --algorithm chain,tree --grid 2x1,4x1 --length 1,2 "
      "--tune ramp.latency=2,5 --winners algorithm --x length --map-y ramp.latency --plot p.svg");
  EXPECT_THAT(reply.out, says("With grid 2x1:", "With grid 4x1:", "ramp.latency \\ length"));
  EXPECT_THAT(contents("p.svg"), says(">grid 2x1<", ">grid 4x1<", "Ramp latency"));
}

TEST_F(Winners, MayBeTheLabelsOfRows) {
  write("r",
        "<slow> ramp.latency=9 grid=2x1\n<slow> ramp.latency=9 grid=4x1\n"
        "1 grid=2x1\n1 grid=4x1\n");
  const Reply reply =
      weft("sweep collective reduce --rows r --winners label --plot p.svg --json -");
  EXPECT_EQ(reply.at("/sweep/contest/over"), R"(["grid"])");
  EXPECT_THAT(reply.out, says(R"("winner": "1")"));
  EXPECT_THAT(contents("p.svg"), says("&lt;slow&gt;"));
}

TEST_F(Winners, AreJudgedInTheUnitOfTime) {
  const std::string line =
      "sweep collective reduce --tune core.clock_mhz=500,1000 --winners core.clock_mhz --json -";
  EXPECT_EQ(weft(line).at("/sweep/winners/0/tied"), "[1000]");
  const Reply timed = weft(line + " --time-unit ns");
  EXPECT_EQ(timed.at("/sweep/winners/0/winner"), "1000");
  EXPECT_EQ(timed.number("/sweep/winners/0/value"), timed.number("/sweep/rows/1/cycles"));
  EXPECT_DOUBLE_EQ(timed.number("/sweep/winners/0/margin"), 1);
}

TEST_F(Winners, RefuseBadInputBeforeAnythingRuns) {
  write("r", "a length=1\nb length=2");
  write("one", "a length=1");
  for (const auto& [options, message] : std::vector<std::array<std::string, 2>>{
           {"--winners algoritm", "did you mean `algorithm`"},
           {"--winners algorithm --x algorithm", "besides that of --winners: grid"},
           {"--winners algorithm --map-y grid", "needs two columns"},
           {"--winners algorithm --length 1,2 --x grid --map-y grid", "both name `grid`"},
           {"--winners algorithm --y grid", "--map-y"},
           {"--winners algorithm --tie -1", "0 or more"},
           {"--winners algorithm --best fastest", "least or most"},
           {"--winners algorithm --plot p.svg --y-range 1..2", "to a map of winners"},
           {"--winners length --rows r", "--winners label"},
           {"--winners label --rows one", "two or more values"},
           {"--tie 5", "without --winners"}}) {
    const Reply reply = weft(
        "sweep collective reduce --algorithm chain,tree --grid 2x1,4x1 --csv s.csv " + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says(message));
    EXPECT_FALSE(std::filesystem::exists("s.csv"));
  }
}

}  // namespace
}  // namespace weft::cli
