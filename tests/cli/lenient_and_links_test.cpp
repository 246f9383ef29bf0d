#include "arrays/array_files.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// On each of two rows, a PE sends its row's number off the right edge, and waits for a number from
/// the left.
class OpenEnds : public InScratchFolder {
 protected:
  OpenEnds() {
    write("ends.w", R"(
      socket east, west;
      import id_registers;
      xp sent, got;
      main { sent = row_id[0] + 10; east[] <- sent; got = west[]; })");
    write("ends.paint", R"(
      let east = color(3)  let west = color(5)
      rect(0 0 1 2) : paint(east [C>R]) : paint(west [L>C]) : code('ends [east:east west:west]))");
  }

  static std::vector<int> saved(const std::string& file) { return read_array(file).values<int>(); }

  const std::string crossed = " --link 3@0,0=5@0,1 --link east@0,1=west@0,0";
};

TEST_F(OpenEnds, AreJoinedByLinksWithNoWarning) {
  const Reply reply = weft("run ends.paint --strict --get got=got.npy" + crossed);
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.err, IsEmpty());
  EXPECT_THAT(saved("got.npy"), ElementsAre(11, 10));
}

TEST_F(OpenEnds, TakeTheLatencyOfTheirLinks) {
  const auto cycles = [&](const std::string& more) {
    return weft("run ends.paint --json -" + crossed + more).number("/cycles");
  };
  EXPECT_EQ(cycles(" --link-cycles 2"), cycles(""));  // One hop is the default.
  EXPECT_EQ(cycles(" --link-cycles 1"), cycles("") - 1);
  EXPECT_EQ(cycles(" --link-cycles 10000"), cycles("") + 9998);
  for (const std::string wrong : {"0", "10001", "-1", "1.5"})
    EXPECT_THAT(weft("run ends.paint --link-cycles " + wrong).err, HasSubstr("[bad-option]"));
}

TEST_F(OpenEnds, HaveOneLinkOrStreamEach) {
  write("word.csv", "1\n");
  const std::vector<std::array<std::string, 2>> cases{
      {"--link 3@0,0=5@0,0 --link 3@0,0=5@0,1", "`3@0,0` has a link already"},
      {"--link 3@0,0=5@0,0 --link 3@0,1=west@0,0", "`west@0,0` has a link already"},
      {"--link 3@0,0=5@0,0 --stream-in 5@0,0=word.csv", "has a stream already"},
      {"--link 3@0,0=5@0,0 --stream-out 3@0,0=out.csv", "has a stream already"},
      {"--link 5@0,0=3@0,0", "cannot leave on color `5`"},
      {"--link 3=5@0,0", "more than one port"},
      {"--link 3@0,0,L=5@0,0", "no port"},
      {"--link 3@0,0", "[bad-option]"},
  };
  for (const auto& [options, said] : cases) {
    const Reply reply = weft("run ends.paint " + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, HasSubstr(said));
  }
}

TEST_F(OpenEnds, AreLinkedByAnExperimentUnlessTheCommandLineSaysOtherwise) {
  write("ends.toml", R"(
    format = 1
    layout = "ends.paint"
    link_cycles = 500
    links = { "3@0,0" = "5@0,1", "3@0,1" = "5@0,0" }
    expect.got = [11, 10])");
  const Reply reply = weft("run ends.toml --json -");
  EXPECT_EQ(reply.code, 0) << reply.err;
  EXPECT_GT(reply.number("/cycles"), 500);
  EXPECT_EQ(weft("run ends.toml --link 3@0,0=5@0,0 --link 3@0,1=5@0,1").code, 1);
  EXPECT_EQ(weft("run ends.toml --link east@0,0,R=5@0,0 --link east@0,1=5@0,1").code, 1);
  write("wrong.toml", "format = 1\nlayout = 'ends.paint'\n[links]\n'3@0,0' = '5@4,4'\n");
  EXPECT_THAT(weft("check wrong.toml").err, says("wrong.toml:4:", "no port"));
}

TEST_F(OpenEnds, TakeTheStreamOfTheCommandLineByAnyName) {
  write("one.csv", "1\n");
  write("ends.toml", R"(
    format = 1
    layout = "ends.paint"
    streams.in = { "5@0,0" = "one.csv", "5@0,1" = "one.csv" }
    streams.out = { "3@0,0" = "unwanted.npy" })");
  const Reply reply =
      weft("run ends.toml --stream-in west@0,0=one.csv --stream-out east@0,0=out.npy");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_TRUE(std::filesystem::exists("out.npy"));
  EXPECT_FALSE(std::filesystem::exists("unwanted.npy"));
}

TEST_F(OpenEnds, SuggestALinkWhereOneIsMissing) {
  EXPECT_THAT(weft("run ends.paint").err, says("no PE, host stream or cable (`--link`)",
                                               "no host stream or cable (`--link`) there"));
}

TEST_F(OpenEnds, ShowWhatIsOnTheirCables) {
  const std::string state = weft("run ends.paint --link-cycles 500 --at 200" + crossed).out;
  EXPECT_THAT(state, HasSubstr("the cable to link L `west` carries 1 wavelet\n"));
  EXPECT_THAT(state, testing::Not(HasSubstr("holds")));
  EXPECT_THAT(weft("run ends.paint --link-cycles 500 --profile" + crossed).out,
              says("9 is 1\n", "cable in on `"));
}

TEST_F(OpenEnds, AreTracedByTheNumberOfTheirColor) {
  EXPECT_EQ(weft("run ends.paint --trace t.json --trace-colors 3" + crossed).code, 0);
  EXPECT_THAT(contents("t.json"), HasSubstr(R"("ph":"s")"));
  EXPECT_EQ(weft("run ends.paint --trace t.json --trace-colors 4" + crossed).code, 2);
}

TEST_F(OpenEnds, KeepTheirCommasInASweep) {
  const Reply reply = weft("sweep run ends.paint --link-cycles 1,101 --json -" + crossed);
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.number("/sweep/rows/1/cycles") - reply.number("/sweep/rows/0/cycles"), 100);
  EXPECT_EQ(weft(R"(sweep run ends.paint --link 3@0,0=5@0\,1 --link 3@0,1=5@0,0)").code, 0);
}

TEST_F(OpenEnds, MayBeOnARouteThatTheKernelWrites) {
  write("own.w", R"(
    socket east, west;
    xp routes[24] address(0x7c00);
    xp got;
    main { routes[3] = 0x82; routes[5] = 0x10; xp sent = 6; east[] <- sent; got = west[]; })");
  write("own.paint", "code(tile() 'own [east:color(3) west:color(5)])");
  EXPECT_THAT(weft("run own.paint --link 3@0,0=5@0,0").err, says("more than one", "3@0,0,R"));
  const Reply reply = weft("run own.paint --link 3@0,0,R=5@0,0,L --get got=got.npy");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_THAT(saved("got.npy"), ElementsAre(6));
}

using Lenient = OpenEnds;

TEST_F(Lenient, WritesOutputsAfterADeadlockAndKeepsItsCode) {
  write("sent.npy", "old");
  EXPECT_EQ(weft("run ends.paint --get sent=sent.npy").code, 3);
  EXPECT_EQ(contents("sent.npy"), "old");
  EXPECT_EQ(weft("run ends.paint --get sent=sent.npy --lenient").code, 3);
  EXPECT_THAT(saved("sent.npy"), ElementsAre(10, 11));
  EXPECT_EQ(weft("run ends.paint --get sent=cut.npy --lenient --max-cycles 2").code, 5);
  EXPECT_FALSE(std::filesystem::exists("cut.npy"));
}

TEST_F(Lenient, ChecksExpectationsAfterADeadlockAndReplacesNothingIfTheyFail) {
  write("sent.npy", "old");
  write("ends.toml", R"(
    format = 1
    layout = "ends.paint"
    lenient = true
    outputs.sent = "sent.npy"
    expect.sent = [10, 12])");
  const Reply reply = weft("run ends.toml");
  EXPECT_EQ(reply.code, 3);
  EXPECT_THAT(reply.err, says("[expectation]", "[output-kept]"));
  EXPECT_EQ(contents("sent.npy"), "old");
}

TEST_F(Lenient, ComparesTheDataOfAShakenDeadlock) {
  write("late.w", "xp socket to; xp work; [[scalar]] ∀i in [0, 50) work += 1; to[] <- 1;");
  write("spin.w", R"(
    xp socket from;
    xp spins, done;
    parallel { { done = from[]; } { while (done == 0) spins += 1; } }
    done = from[];)");
  write("spin.paint", R"(
    let c = color()
    hstack(code(paint(tile() c [C>R]) 'late [to:c]) code(paint(tile() c [L>C]) 'spin [from:c])))");
  EXPECT_EQ(weft("run spin.paint --shake 9 --json -").at("/shake/changed"), "false");
  EXPECT_THAT(weft("run spin.paint --shake 9 --lenient").err, says("timing-dependent", "`spins`"));
}

TEST_F(Lenient, OnlyWarnsOfAnUnusedParameter) {
  EXPECT_EQ(weft("check ends.paint SEED=1").code, 2);
  const Reply reply = weft("check ends.paint SEED=1 --lenient");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.err, HasSubstr("warning[unused-parameter]: `SEED`"));
  EXPECT_EQ(weft("sweep run ends.paint SEED=1,2 --lenient" + crossed).code, 0);
}

TEST_F(Lenient, ReachesTheKernels) {
  write("past.w", "xp a[2], at = 2, got = 5; main { got = a[at]; }");
  write("past.paint", "code(tile() 'past)");
  EXPECT_EQ(weft("run past.paint").code, 4);
  EXPECT_EQ(weft("run past.paint --lenient --get got=got.npy").code, 0);
  EXPECT_THAT(saved("got.npy"), ElementsAre(0));
}

}  // namespace
}  // namespace weft::cli
