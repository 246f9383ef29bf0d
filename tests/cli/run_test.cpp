#include "arrays/array_files.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class RunCommand : public InScratchFolder {
 protected:
  RunCommand() {
    write("lab/chain.w", R"(
      xp param N, W;
      socket link;
      sp part[N];
      struct note_t { xp tag; sp weight; };
      struct note_t note;
      xp column[1] address(0x7c46);
      main {
        let k in [0, N);
        if (column[0] == 0)          ∀k link[] <- part[k];
        else if (column[0] < W - 1)  ∀k link[] <- link[] + part[k];
        else                         ∀k part[k] <+- link[];
      })");
    write("lab/chain.paint", R"(
      param N = 2
      param MORE = 0
      let link = color()  let link_out = color()
      let row = rect(0 0 W 1)
      row : paint(link_out [CXR|R])
      row : paint(link [L|LXC])
      row : colorpair(link link_out)
      row : code('chain [link:link N:N W:W + MORE])
      row : name('row))");
  }

  /// A program of two PEs, each of which sends to the other on `to` and receives on `from`.
  static void write_pair(const std::string& kernel) {
    write("pair.w", "socket to, from;\n" + kernel);
    write("pair.paint", R"(
      let a = color()  let b = color()
      hstack(code(paint(paint(tile() a [C>R]) b [R>C]) 'pair [to:a from:b])
             code(paint(paint(tile() b [C>L]) a [L>C]) 'pair [to:b from:a])))");
  }
};

TEST_F(RunCommand, RunsAUsersOwnFilesWithArraysInEveryFormat) {
  write_array("in.npy", Array::of(std::vector<float>{1, 2, 10, 20, 100, 200}, {1, 3, 2}));
  write_array("in.bin", read_array("in.npy"));
  write("in.csv", "1,2\n10,20\n100,200\n");
  for (const std::string input : {"in.npy", "in.bin", "in.csv"}) {
    const Reply reply = weft("run lab/chain.paint --set row.part=" + input +
                             " W=3 --get part=o.npy --get part=o.bin");
    ASSERT_EQ(reply.code, 0) << reply.err;
    const Array sums = read_array("o.npy");
    EXPECT_EQ(sums.shape, (Shape{1, 3, 2}));
    EXPECT_THAT(sums.values<float>(), ElementsAre(1, 2, 10, 20, 111, 222));
    EXPECT_EQ(contents("o.bin"), sums.bytes);
  }
}

TEST_F(RunCommand, FindsKernelsInIncludeFolders) {
  std::filesystem::rename("lab/chain.paint", "chain.paint");
  EXPECT_EQ(weft("run chain.paint W=2").code, 2);
  EXPECT_EQ(weft("run -I lab chain.paint W=2").code, 0);
}

TEST_F(RunCommand, RefusesAnInputThatIsTooLong) {
  write_array("long.npy", Array::of(std::vector<double>{1, 2, 3}, {3}));
  const Reply reply = weft("run lab/chain.paint W=2 --set part=long.npy");
  EXPECT_EQ(reply.code, 2);
  EXPECT_THAT(reply.err, says("f32 of shape (1, 2, 2)", "f64 of shape (3,)"));
}

TEST_F(RunCommand, SuggestsTheNearestNameForWhateverIsMistyped) {
  const std::vector<std::array<std::string, 2>> cases{
      {"run lab/chain.paint W=2 MROE=1", "`MORE`?"},
      {"run lab/chain.paint W=2 --set row.prat=1", "`row.part`?"},
      {"run lab/chain.paint W=2 --get row.note.wieght=x.npy", "`row.note.weight`?"},
      {"run lab/chain.paint W=2 --tune ramp.latncy=3", "`ramp.latency`?"},
      {"run lab/chain.paint W=2 --max-cycle 3", "`--max-cycles`?"},
      {"run tutoral", "error[unknown-program]: `tutoral` is neither"},
      {"run tutoral", "`tutorial`?"},
      {"run poisson", "poisson/w4h3"},
      {"slove", "error[unknown-command]: there is no command `slove`; did you mean `solve`?"},
  };
  for (const auto& [line, hint] : cases) {
    const Reply reply = weft(line + " --json -");
    EXPECT_EQ(reply.code, 2) << line;
    EXPECT_EQ(reply.at("/status"), "invalid");
    EXPECT_THAT(reply.err, HasSubstr(hint));
  }
}

TEST_F(RunCommand, GivesEachEndingItsCodeAndReportAndKeepsOldOutputs) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{
      {"xp x; main { x = from[]; to[] <- x; }", 3, "deadlock"},
      {"xp x, t[2]; main { x = 2; t[x] = 1; }", 4, "fault"},
      {"xp x; main { to[] <- x; if (x > 0) x = from[]; }", 4, "fault"},
      {"xp x; main { while (x >= 0) x = 1; }", 5, "cycle-limit"},
  };
  for (const auto& [kernel, code, status] : cases) {
    write_pair(kernel);
    write("x.bin", "precious");
    EXPECT_EQ(weft("run pair.paint --strict --max-cycles 1e4 --get x=x.bin --json r.json").code,
              code);
    EXPECT_EQ(Reply{.out = contents("r.json")}.at("/status"), status);
    EXPECT_EQ(contents("x.bin"), "precious");
  }
}

TEST_F(RunCommand, PutsPrintsOnStandardOutputOrInTheJson) {
  write_pair("main { print(\"hello\"); }");
  EXPECT_THAT(weft("run pair.paint").out, says("PE (0, 0)] hello", "PE (1, 0)] hello"));
  EXPECT_EQ(weft("run pair.paint --json -").at("/prints/1/text"), "hello");
}

TEST_F(RunCommand, StreamsFilesThroughTheFabric) {
  write("twice.w", "sp socket from, to; forever to[] <- 2.0 * from[];");
  write("twice.paint", R"(let feed = color()  let drain = color()
    code(paint(paint(tile() feed [L>C]) drain [C>R]) 'twice [from:feed to:drain]))");
  write_array("in.npy", Array::of(std::vector{1.5, -2.0}, {2}));
  const Reply reply = weft("run twice.paint --stream-in feed=in.npy --stream-out drain=out.bin");
  EXPECT_EQ(reply.err, "");
  EXPECT_THAT(read_array("out.bin", ElementType::f32).values<float>(), ElementsAre(3, -4));

  write("e.toml",
        "format = 1\nlayout = 'twice.paint'\n"
        "streams = { in.feed = [1.5, -2], expect.drain = [3.0, -4] }");
  EXPECT_EQ(weft("run e.toml").code, 0);
  write("one.csv", "1.5\n");
  EXPECT_THAT(weft("run e.toml --stream-in feed=one.csv").err, says("carried 1 words", "not 2"));
}

TEST_F(RunCommand, JudgesAnExperimentWhoseValuesTheCommandLineOverrides) {
  write("lab/e.toml", R"(format = 1
    layout = "chain.paint"
    parameters = { W = 3, N = 1 }
    inputs.row.part = 1
    outputs.row.part = "sums.bin"
    expect.row.part = [1, 1, 3])");
  EXPECT_EQ(weft("run lab/e.toml").code, 0);
  const std::string good = contents("lab/sums.bin");
  EXPECT_EQ(good.size(), 12);

  const Reply wrong = weft("run lab/e.toml --set row.part=2");
  EXPECT_EQ(wrong.code, 1);
  EXPECT_THAT(wrong.err, says("e.toml:6:", "error[expectation]", "is 2, not 1", "output-kept"));
  EXPECT_EQ(contents("lab/sums.bin"), good);
  EXPECT_THAT(weft("run lab/e.toml W=4").err, says("wrong-shape", "e.toml:6:"));
}

TEST_F(RunCommand, TakesAnExperimentHoweverItsTablesAreSpelled) {
  for (const std::string tables : {
           "inputs.row.part = { field = [[1, 2, 3, 4]] }\n"
           "inputs.row.note = { tag = 7, weight = 0.5 }\n"
           "expect = { row = { note.tag = 7, part = { field = [[1, 2, 4, 6]] } } }",
           "[inputs.row.part]\nfield = [[1, 2, 3, 4]]\n[inputs.row.note]\ntag = 7\n"
           "[expect.row.note.tag]\nvalue = 7\n"
           "[expect.row.part]\nfield = [[1, 2, 4, 6.5]]\ntolerance = 0.1",
       }) {
    write("lab/e.toml", "format = 1\nlayout = 'chain.paint'\nparameters.W = 2\n" + tables);
    const Reply reply = weft("run lab/e.toml");
    EXPECT_EQ(reply.code, 0) << reply.err;
    EXPECT_THAT(reply.out, says("row.note.tag  as expected", "row.part      as expected"));
  }
}

TEST_F(RunCommand, SucceedsOnADeadlockOnlyIfOneIsExpected) {
  write_pair("xp x; main { if (x == 0) x = from[]; }");
  write("e.toml", "format = 1\nlayout = 'pair.paint'\nexpect_status = 'deadlock'");
  EXPECT_EQ(weft("run e.toml").code, 0);
  std::filesystem::rename("e.toml", "E.TOML");
  EXPECT_EQ(weft("run E.TOML --set x=1").code, 1);
}

TEST_F(RunCommand, ShakesOutAProgramThatNeedsDeepQueues) {
  write_pair(R"(xp n; sp x;
    main { ∀i in [0, n) to[] <- 1.0; ∀i in [0, n) x = from[]; })");
  int longest = 1;
  while (weft("run pair.paint --set n=" + std::to_string(longest + 1)).code == 0) ++longest;
  const Reply reply = weft("run pair.paint --shake 2 --set n=" + std::to_string(longest));
  EXPECT_EQ(reply.code, 1);
  EXPECT_THAT(reply.err, says("error[timing-dependent]", "`deadlock` instead of `finished`"));
  EXPECT_EQ(weft("run pair.paint --shake 2 --set n=1").code, 0);
}

TEST_F(RunCommand, TakesNoCycleLimitForAChangeWhenShaken) {
  const std::string cycles = weft("run tutorial --json -").at("/cycles");
  const Reply reply = weft("run tutorial --shake 3 --json - --max-cycles " + cycles);
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.at("/shake"), R"({"changed":false,"runs":0})");
  EXPECT_THAT(reply.err, says("warning[shake-cut-short]", "--max-cycles"));
}

TEST_F(RunCommand, ShakesOutARaceButNotAClockReading) {
  write_pair(R"(xp spins, done;
    main { parallel { { to[] <- 1:xp; done = from[]; } { while (done == 0) spins += 1; } } })");
  const Reply race = weft("run pair.paint --shake 5");
  EXPECT_EQ(race.code, 1);
  EXPECT_THAT(race.err, says("timing-dependent", "`spins`", "pair.w:2"));

  write_pair(R"(import arch_hdr;
    u16 clock[3] address(CE_TSC_ADDR);
    u16 control[1] address(CE_PERF_CNTR_CTRL_ADDR);
    u16 stamps[3], took; xp x;
    main {
      control[0] = 4;
      u16 before = clock[0];
      to[] <- 1:xp; x = from[];
      took = clock[0] - before;
      ∀i in [0, 3) stamps[i] = clock[i];
    })");
  const Reply timed = weft("run pair.paint --shake 5 --get took=took.npy");
  ASSERT_EQ(timed.code, 0) << timed.err;
  EXPECT_GT(read_array("took.npy").at(0), 0);
}

TEST_F(RunCommand, FollowsAClockReadingThroughMovedArraysAndIterators) {
  const std::string head = R"(
    xp mode[1] address(0x7b34), now[3] address(0x7b30);
    xp where, clock[3], stamps[4], other[4], spins, done;
    iterator log = ∀k in [0, 4) stamps[k];
    iterator back = ∀k in [0, 4) stamps[k];
    mode[0] = 4;
    to[] <- 1:xp; done = from[];)";
  for (const std::string reading :
       {"clock.base = where; done = clock[0];", "clock.base = where + done - 1; done = clock[0];",
        "clock.base = where; done = clock[0]; clock.base = 0;", "log[] = now[0]; done = back[];",
        "other.base = stamps.base; other[1] = now[0];"}) {
    write_pair(head + reading);
    const Reply reply = weft("run pair.paint --shake 3 --set where=31536");
    EXPECT_EQ(reply.code, 0) << reading << reply.err;
  }
  // A single trade would be over within one pass of the loop under most timings.
  write_pair(head + R"(other.base = stamps.base; done = 0;
    parallel {
      ∀k in [0, 9) { to[] <- (xp)(k == 8); done = from[]; }
      while (done == 0) spins = spins + 1 + other[0];
    })");
  EXPECT_THAT(weft("run pair.paint --shake 5").err, says("timing-dependent", "`spins`"));
}

TEST_F(RunCommand, RefusesAListParameterOfNames) {
  EXPECT_THAT(weft("run lab/chain.paint W=[1,b]").err, says("`b`", "holds only numbers"));
}

using CheckCommand = RunCommand;

TEST_F(CheckCommand, ListsAHolderOfDescriptorsByItsType) {
  write_pair("u64 sources[2]; sources[0] = from;");
  EXPECT_THAT(weft("check pair.paint --map").out, HasSubstr("u64[2]"));
  EXPECT_THAT(weft("run pair.paint --set sources=1").err, HasSubstr("is a `u64`"));
}

TEST_F(CheckCommand, ShowsTheBudgetTheMapAndTheListingWithoutRunning) {
  const Reply reply = weft("check lab/chain.paint W=3 MORE=5 --map --listing");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.out, says("input queues", "24,576", "note.weight", "+2", "sp[2]",
                              "link[] <- link[] + part[k]"));
  EXPECT_EQ(weft("check tutorial --json -").number("/budget/colors"), 13);
  EXPECT_EQ(weft("check lab/chain.paint").code, 2);
}

TEST_F(CheckCommand, ShowsNotesThatARunKeepsForVerbose) {
  write_pair("sp a[4]; main { ∀i in [0, 4) a[i] = a[i] * a[i] / 3.0 + 1.0; }");
  EXPECT_THAT(weft("check pair.paint").err, HasSubstr("note["));
  EXPECT_THAT(weft("run pair.paint").err, Not(HasSubstr("note[")));
  EXPECT_THAT(weft("run pair.paint -v").err, HasSubstr("note["));
}

TEST_F(CheckCommand, DrawsRoutesInAPictureThatDoesNotGrowWithTheGrid) {
  ASSERT_EQ(weft("check tutorial --routes small.svg").code, 0);
  EXPECT_THAT(contents("small.svg"), says("<svg", "row_sum_link", "[C&gt;LD]"));
  write_variant("big.paint", "layouts/jacobi.paint", "param W = 3", "param W = 300");
  ASSERT_EQ(weft("check big.paint H=200 --routes big.svg").code, 0);
  EXPECT_THAT(contents("big.svg"), says(">301<", "…"));
  EXPECT_LT(contents("big.svg").size(), 3 * contents("small.svg").size());
}

}  // namespace
}  // namespace weft::cli
