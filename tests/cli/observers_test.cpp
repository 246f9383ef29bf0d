#include <fmt/core.h>

#include <cstdlib>

#include "cli/harness.hpp"
#include "support/full_run.hpp"

namespace weft::cli {
namespace {

using testing::Not;

/// A run of 11 cycles. Each PE sets its transfer up in cycle 0. The send takes cycle 1, two ramps
/// and a hop take 8, and the receive takes cycle 10.
class Observing : public InScratchFolder {
 protected:
  Observing() {
    write("pair.paint",
          "let c = color() union(code(paint(tile() c [C>R]) 'from [s:c])"
          " code(paint(tile(1 0) c [L>C]) 'to [s:c]))");
    write("from.w", "sp socket s;\nmain { s[] <- 1; }");
    write("to.w", "sp socket s; sp x;\nmain { phase \"wait\" x = s[]; }");
  }
};

TEST_F(Observing, AccountsForEveryCycleOfTheBundledPrograms) {
  std::vector<std::string> lines{"solve", "solve --kernel fast --grid 4x3 --maxit 3",
                                 "solve --method sor --allreduce tree --maxit 3", "run tutorial",
                                 "collective broadcast --grid 4x3 --length 9"};
  for (const char* algorithm : {"chain", "star", "tree", "two-phase", "auto", "ring", "snake"}) {
    lines.push_back(
        fmt::format("collective allreduce --grid 6x4 --length 24 --algorithm {}", algorithm));
  }
  for (const char* example :
       {"cg", "fft2d", "heat3d", "matvec", "merge", "nine_point", "spmv", "summa"}) {
    lines.push_back(fmt::format("run {}", example));
  }
  for (const std::string& line : lines) {
    SCOPED_TRACE(line);
    const Reply plain = weft(line + " --json -");
    const Reply observed = weft(line + " --json - --profile");
    ASSERT_EQ(observed.code, 0) << observed.err;
    EXPECT_EQ(observed.at("/critical_path/cycles"), plain.at("/cycles"));
    EXPECT_EQ(observed.at("/phases"), plain.at("/phases"));
    EXPECT_EQ(observed.at("/usage"), plain.at("/usage"));
    EXPECT_EQ(observed.at("/profile/pes/running"), plain.at("/usage/busy/total"));
    EXPECT_EQ(observed.at("/profile/pes/rest"), plain.at("/usage/idle/total"));
  }
}

TEST_F(Observing, ReportsLinesLinksMapsAndThePath) {
  EXPECT_THAT(weft("run pair.paint --profile").out,
              says("(0, 0) to (1, 0)", "The critical path has 11 cycles", "send at from.w:2",
                   "one hop right", "receive at to.w:2"));
  const Reply reply = weft("run pair.paint --heat-map maps.svg --json -");
  EXPECT_EQ(reply.at("/profile/lines/1/wavelet"), "9");
  EXPECT_EQ(reply.at("/profile/maps/running"), "[[2,2]]");
  EXPECT_EQ(reply.at("/profile/maps/wavelet"), "[[0,9]]");
  EXPECT_EQ(reply.at("/profile/maps/rest"), "[[9,0]]");
  EXPECT_THAT(contents("maps.svg"), says("<svg", "cycles stalled", "11 cycles on wse3"));
}

TEST_F(Observing, FoldsAChainAndKeepsItsMapsSmall) {
  const std::string chain = "collective reduce --algorithm chain --profile --grid ";
  EXPECT_THAT(weft(chain + "101x1").out, testing::ContainsRegex("(99|100) × \\(.*one hop left"));
  EXPECT_EQ(weft(chain + "128x1 --json -").at("/profile/maps/step"), "1");
  EXPECT_EQ(weft(chain + "129x1 --json -").at("/profile/maps/step"), "2");
}

TEST_F(Observing, WritesATraceInCycles) {
  EXPECT_THAT(weft("run pair.paint --trace t.json").out, says("cycles 0 to 10 of PEs"));
  const Reply trace{.out = contents("t.json")};
  EXPECT_EQ(trace.at("/otherData/time_unit"), "cycle");
  EXPECT_THAT(trace.out, says("1 µs stands for 1 cycle", R"("name":"to.w:2","ts":10,"dur":1)",
                              R"("name":"wait","ts":0,"dur":11)", R"("ph":"s")", R"("ts":10.5)"));
  EXPECT_THAT(trace.out, Not(says("not traced")));
}

TEST_F(Observing, ShowsWhatATraceLeavesOut) {
  weft("run pair.paint --trace t.json --trace-pes 1,0.. --trace-cycles 3..7 --trace-colors c");
  EXPECT_THAT(contents("t.json"),
              says(R"("not traced","ts":0,"dur":3)", R"("not traced","ts":8,"dur":3)",
                   "all other PEs", "wavelets of `c` only"));
  EXPECT_THAT(contents("t.json"), Not(says("from.w")));

  // The send, the phase, the set-up of the receive and its wait.
  EXPECT_THAT(weft("run pair.paint --trace t.json --trace-limit 4").err,
              says("warning[trace-capped]", "ends at cycle 10 of 11"));
  EXPECT_THAT(contents("t.json"), says(R"(over the limit on events","ts":10,"dur":1)"));
}

TEST_F(Observing, TracesUpToTheLimitThatItIsGiven) {
  const std::string line = "run pair.paint --json - --trace t.json --trace-limit ";
  const auto events = static_cast<int>(weft(line + "100000000").number("/trace/events"));
  EXPECT_EQ(weft(line + std::to_string(events)).at("/trace/capped"), "false");
  EXPECT_EQ(weft(line + std::to_string(events - 1)).at("/trace/capped"), "true");
}

/// One PE that takes one step of a path, and one slice of a trace, for each of three lines in turn.
class ObservingALongRun : public InScratchFolder {
 protected:
  void SetUp() override {
    SKIP_UNLESS_FULL_RUN();
    write("long.paint", "param N code(tile() 'long [N:N])");
    write("long.w",
          "i32 param N; sp x;\nmain { forall k in [0, N) {\nx = 1;\nif (x > 2) x = 2;\n} }");
  }
};

TEST_F(ObservingALongRun, TracesHalfAMillionEventsByDefault) {
  const std::string line = "run long.paint N=200000 --json - --trace /dev/null";
  const Reply capped = weft(line);
  EXPECT_EQ(capped.at("/trace/capped"), "true");
  EXPECT_EQ(capped.number("/trace/events"), 500'000);
  const Reply fitting =
      weft(fmt::format("{} --trace-cycles ..{}", line, capped.number("/trace/cycles") - 1));
  EXPECT_EQ(fitting.at("/trace/capped"), "false");
  EXPECT_EQ(fitting.number("/trace/events"), 500'000);
}

TEST_F(ObservingALongRun, KeepsAPathUpToItsLimitAndAlwaysTheProfile) {
  constexpr int passes = 8'388'608 / 3;
  EXPECT_THAT(weft(fmt::format("run long.paint --profile N={}", passes - 1)).out,
              says("The critical path has"));
  EXPECT_THAT(weft(fmt::format("run long.paint --profile N={}", passes * 3 / 2 + 2)).out,
              says("long.w:4", "more than 8,388,608 steps"));
}

TEST_F(Observing, KeepsWhatItSawWhenAtStopsTheRun) {
  EXPECT_THAT(weft("run pair.paint --at 8 --profile").out,
              says("The critical path has 8 cycles", "At cycle 8"));
  EXPECT_THAT(weft("run pair.paint --at 8 --trace t.json").out,
              says("The trace has", "At cycle 8"));
}

TEST_F(Observing, ReplacesATraceEvenAfterADeadlock) {
  write("t.json", "old");
  write("from.w", "sp socket s; sp x;\nmain { x = 1; if (x == 2) s[] <- 1; }");
  const Reply reply = weft("run pair.paint --trace t.json --profile");
  EXPECT_EQ(reply.code, 3);
  EXPECT_THAT(reply.out, says("to.w:2"));
  EXPECT_THAT(contents("t.json"), says("wait for a wavelet"));
}

TEST_F(Observing, RefusesFiltersThatMakeNoSense) {
  for (const auto& [options, complaint] :
       std::initializer_list<std::pair<const char*, const char*>>{
           {"--trace t.json --trace-colors d", "error[trace-filter]"},
           {"--trace t.json --trace-pes 2..3,0", "outside the fabric"},
           {"--trace t.json --trace-pes 1", "columns and rows"},
           {"--trace t.json --trace-cycles 9..3", "a first and a last cycle"},
           {"--trace t.json --trace-cycles 1..2..3", "a first and a last cycle"},
           {"--trace t.json --trace-limit 0", "--trace-limit"},
           {"--trace t.json --trace-limit 100000001", "to 100,000,000"},
           {"--trace-cycles 1..3", "needs --trace FILE"}}) {
    const Reply reply = weft(std::string("run pair.paint ") + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says(complaint));
  }
  EXPECT_FALSE(std::filesystem::exists("t.json"));
}

TEST_F(Observing, ComparesByPhaseAndByLinesThatHaveMoved) {
  weft("run pair.paint --profile --json a.json");
  write("from.w", "sp socket s; sp x;\nmain { phase \"new\" x = 3;\ns[] <- 1; }");
  write("to.w", "sp socket s; sp x;\n\nmain { phase \"wait\" x = s[]; }");
  const double later = weft("run pair.paint --json -").number("/cycles") - 11;
  weft("run pair.paint --profile --json b.json");
  const Reply reply = weft("compare a.json b.json --json -");
  EXPECT_EQ(reply.number("/compare/phases/0/b/cycles"), 11 + later);
  EXPECT_EQ(reply.at("/compare/phases/1/a"), "null");
  EXPECT_THAT(reply.at("/compare/lines"),
              says(R"("line":2,"running":2,"text":"main { phase \"wait\" x = s[]; }","waiting":9},)"
                   R"("b":{"file":"to.w","line":3)"));
  EXPECT_THAT(weft("compare a.json b.json").out, says("to.w:3", fmt::format("+{} (+", later)));
  EXPECT_THAT(weft("compare a.json a.json").out, says("Every line took the same cycles"));

  weft("run pair.paint --json plain.json");
  EXPECT_THAT(weft("compare a.json plain.json").out, says("wait", "make both runs with --profile"));
}

TEST_F(Observing, ComparesWithTheReportOfAnEarlierVersion) {
  weft("run pair.paint --json a.json");
  write("b.json", R"({"format": 1, "version": "0.0.1", "status": "finished", "machine": "wse3",
                      "tunings": [], "pes": 2, "cycles": 20.0, "wavelet_hops": 1, "phases": [],
                      "gone": true})");
  const Reply reply = weft("compare a.json b.json");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.out, says("+9 (+81.8%)"));
  EXPECT_THAT(reply.err, says("warning[compare-versions]", "B from Weft 0.0.1"));
  EXPECT_EQ(weft("compare a.json b.json --json -").at("/compare/b/version"), "0.0.1");
  EXPECT_EQ(weft("compare b.json b.json").err, "");
}

TEST_F(Observing, ComparesOnlyReportsOfRuns) {
  weft("run pair.paint --json a.json");
  const std::string head = R"({"format": 1, "version": "0.0.1", "status": )";
  for (const auto& [text, complaint] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "ends before"},
           {contents("a.json").substr(0, 100), "ends before"},
           {"{\n oops}", "b.json:2:2"},
           {"[1e999]", "too large"},
           {std::string(100'000, '[') + std::string(100'000, ']'), "no `format`"},
           {R"({"format": 0})", "`format` is not 1 or more"},
           {R"({"format": 2})", "needs a later Weft: its format is 2"},
           {weft("sweep run pair.paint --json -").out, "that of a sweep"},
           {head + R"("invalid"})", "nothing ran"},
           {head + R"("finished", "cycles": -1})", "`cycles` is not a count"},
           {weft("check pair.paint --json -").out, "no `cycles`"}}) {
    write("b.json", text);
    const Reply reply = weft("compare a.json b.json");
    EXPECT_EQ(reply.code, 2);
    EXPECT_THAT(reply.err, says("error[bad-report]", complaint));
  }
}

}  // namespace
}  // namespace weft::cli
