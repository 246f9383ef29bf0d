#include <fmt/core.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using namespace std::chrono_literals;
using Sweep = InScratchFolder;

const std::string reduces = "sweep collective reduce --algorithm chain,tree --grid 2x1..8x1 ";

std::string with_one_change(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_F(Sweep, GivesTheFiguresOfTheCommandRunAlone) {
  const Reply swept = weft(reduces + "--tune ramp.latency=2,5 --json -");
  ASSERT_EQ(swept.code, 0) << swept.err;
  const Reply alone =
      weft("collective reduce --algorithm tree --grid 4x1 --tune ramp.latency=5 --json -");
  EXPECT_EQ(swept.at("/sweep/rows/9/cycles"), alone.at("/collective/cycles"));
  EXPECT_EQ(swept.at("/sweep/rows/9/model_cycles"), alone.at("/collective/model_cycles"));
  EXPECT_EQ(swept.at("/sweep/rows/9/profile"), "wse3 (ramp.latency=5)");
  EXPECT_EQ(swept.at("/machine"), "wse3");
}

TEST_F(Sweep, ReportsSlopesAndCrossingsAndDrawsTheModel) {
  const std::string line =
      "sweep collective reduce --algorithm chain,tree --grid 4x1..256x1 --length 32 --plot p.svg";
  const Reply reply = weft(line + " --json -");
  EXPECT_NEAR(reply.number("/sweep/fits/0/slope"), 9, 0.01);  // A hop, two ramps and an addition.
  EXPECT_EQ(reply.at("/sweep/crossings/0/lower_after"), "tree");
  EXPECT_THAT(weft(line).out, says("on wse3", "against the grid's width", "two curves cross"));
  EXPECT_THAT(contents("p.svg"), says("Time (cycles)", ">model<", ">chain<", "256×1", "on wse3"));
}

TEST_F(Sweep, NamesEverySizeAtOnePlaceOfThePlot) {
  ASSERT_EQ(weft("sweep collective reduce --grid 2x1,8x1,4x2 --plot p.svg").code, 0);
  EXPECT_THAT(contents("p.svg"), says(">4×2, 8×1<"));
}

TEST_F(Sweep, TakesUpToItsLimitOfRows) {
  std::string rows;
  for (int row = 0; row < 100'000; ++row) rows += "a\n";
  write("r", rows);
  const std::string line = "sweep solve --rows r --x planned";  // Checked once the plan is made.
  EXPECT_THAT(weft(line).err, says("does not vary `planned`"));
  write("r", rows + "a\n");
  EXPECT_THAT(weft(line).err, says("sweep-too-large", "100001 points"));
}

TEST_F(Sweep, CoversTheSolversAndTheirFlags) {
  const Reply fabric = weft("sweep solve --block 2,4 --maxit 2 --y phase.update.last --json -");
  ASSERT_EQ(fabric.code, 0) << fabric.err;
  EXPECT_EQ(fabric.at("/sweep/rows/1/matches_host"), "true");
  EXPECT_GT(fabric.number("/sweep/fits/0/slope"), 0);
  EXPECT_THAT(fabric.out, testing::Not(says("seconds")));
  EXPECT_GT(weft("sweep solve --times --json -").number("/sweep/rows/0/simulation_seconds"), 0);

  const Reply host = weft("sweep host --size 8,16 --plain=false,true --maxit 3 --json -");
  EXPECT_EQ(host.at("/sweep/rows/3/plain"), "true");
  EXPECT_GT(host.number("/sweep/rows/3/updates_per_second"), 0);
}

TEST_F(Sweep, MakesARowOfAPointThatFails) {
  const Reply reply = weft("sweep run tutorial --max-cycles 5,1e6,x --json -");
  EXPECT_EQ(reply.code, 0);
  EXPECT_EQ(reply.at("/sweep/rows/0/status"), "cycle-limit");
  EXPECT_EQ(reply.at("/sweep/rows/1/status"), "finished");
  EXPECT_EQ(reply.at("/sweep/rows/2/status"), "invalid");
  EXPECT_THAT(reply.err, says("warning[sweep-point]: at max-cycles x", "--max-cycles takes"));
  EXPECT_EQ(weft("sweep run tutorial --max-cycles 5,6").code, 5);

  const Reply wrong = weft("sweep host --size 4 --u0 0,3e38 --json -");
  EXPECT_EQ(wrong.code, 1);
  EXPECT_EQ(wrong.at("/sweep/rows/1/status"), "differs");
}

TEST_F(Sweep, SaysWhichPointsItCannotFit) {
  EXPECT_THAT(weft("sweep solve --maxit 1,2 --y stop").err,
              says("`stop` is not a number at 2 finished points"));
  EXPECT_EQ(weft("sweep solve --maxit 1,2 --y sweeps").err, "");
}

TEST_F(Sweep, KeepsAnEarlierFileIfNoPointCanRun) {
  write("rows.csv", "earlier");
  EXPECT_EQ(weft("sweep run no-such-example W=1,2 --csv rows.csv").code, 2);
  EXPECT_EQ(contents("rows.csv"), "earlier");
}

TEST_F(Sweep, TakesRowsFromAFileAndKeepsTheirLabelsAsText) {
  write(
      "rows.txt",
      "\xef\xbb\xbf# label, then settings\r\n=1+1 grid=2x1\r\n\r\n<b> --grid 4x1 ramp.latency=3\r\n"
      "\"a, b\" --grid=8x1 --strict # the last\r\n'q");
  const std::string line = "sweep collective reduce --grid 3x1 --rows rows.txt --csv rows.csv ";
  const Reply reply = weft(line + "--plot p.svg --json -");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.at("/sweep/rows/0/label"), "=1+1");
  const std::string csv = contents("rows.csv");
  EXPECT_THAT(csv, says("label,grid,ramp.latency,strict,status", "\n'=1+1,2x1,,,", "\n<b>,4x1,3,,",
                        "\n\"a, b\",8x1,,true,", "\n''q,3x1,"));
  EXPECT_THAT(contents("p.svg"), says(">=1+1<", ">&lt;b&gt;<"));
  EXPECT_EQ(weft(line + "--resume --json -").number("/sweep/resumed"), 4);
  EXPECT_EQ(contents("rows.csv"), csv);
}

TEST_F(Sweep, ResumesFromAFileCutAnywhere) {
  ASSERT_EQ(weft(reduces + "--csv whole.csv").code, 0);
  const std::string whole = contents("whole.csv");
  const std::size_t header = whole.find('\n');
  std::vector<std::size_t> sizes{0};
  for (std::size_t size = header; size < whole.size(); size += 37) sizes.push_back(size);
  for (std::size_t lost = 0; lost < 24; ++lost) sizes.push_back(whole.size() - lost);
  for (const std::size_t size : sizes) {
    write("cut.csv", whole.substr(0, size));
    const auto whole_lines = std::ranges::count(whole.substr(0, size + 1), '\n');
    const Reply reply = weft(reduces + "--csv cut.csv --resume --json -");
    EXPECT_EQ(reply.number("/sweep/resumed"), std::max(0L, whole_lines - 1));
    EXPECT_EQ(contents("cut.csv"), whole);
  }
}

TEST_F(Sweep, HasItsFileToItselfUntilKilledAndResumesAsIfLeftAlone) {
  ASSERT_EQ(mkfifo("late.csv", 0600), 0);  // The points that read it wait, so the kill is midway.
  const std::string line = "sweep solve --grid 1 --u0 1,2,late.csv --maxit 1,2 --jobs 2 --csv ";
  std::string shell = "sh";
  std::string flag = "-c";
  std::string command = fmt::format("exec '{}' {}killed.csv", WEFT_EXECUTABLE, line);
  std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  ASSERT_EQ(posix_spawnp(&child, "sh", nullptr, nullptr, words.data(), environ), 0);
  for (int waits = 0; waits < 6000 && std::ranges::count(contents("killed.csv"), '\n') < 5;
       ++waits) {
    std::this_thread::sleep_for(10ms);
  }
  // By now the file has been replaced at least once.
  const std::string rows = contents("killed.csv");
  std::filesystem::create_symlink("killed.csv", "link");
  for (const std::string& second : {reduces + "--csv killed.csv", reduces + "--csv ./link --resume",
                                    std::string("solve --out killed.csv")}) {
    EXPECT_THAT(weft(second).err, says("error[cannot-write]", "still running")) << second;
  }
  EXPECT_EQ(weft(reduces + "--csv other.csv").code, 0);
  EXPECT_EQ(contents("killed.csv"), rows);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);

  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 4);  // No lock file.
  std::filesystem::remove("late.csv");
  write("late.csv", "1,2\n3,4\n");
  EXPECT_EQ(weft(line + "killed.csv --resume --json -").number("/sweep/resumed"), 4);
  ASSERT_EQ(weft(line + "alone.csv").code, 0);
  EXPECT_EQ(contents("killed.csv"), contents("alone.csv"));
}

TEST_F(Sweep, ResumesOnlyItsOwnFile) {
  ASSERT_EQ(weft(reduces + "--csv own.csv").code, 0);
  const std::string own = contents("own.csv");
  for (const auto& [text, options, message] : std::vector<std::array<std::string, 3>>{
           {own, "--length 2", "not of this sweep"},
           {own, "--machine wse2", "not of this sweep"},
           {with_one_change(own, ",1,p", ",2,p"), "", "in format 2, from Weft"},
           {"version,format,more\n9.0,2,x\n", "", "it needs a later Weft"},
           {with_one_change(own, ",1,p", ",x,p"), "", "the `format` `x`"},
           {with_one_change(own, "finished", "done"), "", "the `status` `done`"},
           {with_one_change(own, "pes", "cycles"), "", "two columns are called `cycles`"},
           {own + with_one_change(own, "finished", "fault").substr(own.find('\n')), "",
            "same point"},
           {with_one_change(own, "chain,", ""), "", "rows.csv:2:1"},
           {"a,b\n1,2\n", "", "not the CSV file of a sweep"},
           {"notes", "", "not the CSV file of a sweep"}}) {
    write("rows.csv", text);
    const Reply reply = weft(reduces + "--csv rows.csv --resume " + options);
    EXPECT_EQ(reply.code, 2);
    EXPECT_THAT(reply.err, says("cannot-resume", message));
    EXPECT_EQ(contents("rows.csv"), text);
  }
  const Reply longer = weft(reduces + "--grid 16x1 --csv own.csv --resume --json -");
  EXPECT_EQ(longer.number("/sweep/resumed"), 6);
  EXPECT_EQ(longer.number("/sweep/points"), 8);
}

// Neither these columns nor these cycles are today's, and the last row has lost its line end.
const std::string earlier_file =
    "algorithm,grid,status,cycles,model_cycles,gone,message,profile,version,format,point\n"
    "chain,2x1,finished,100,90,7,,wse3,0.0.1,1,p0dec76d2008e02a5\n"
    "chain,4x1,finished,300,290,8,,wse3,0.0.1,1,pca10dec285e84733\n"
    "tree,2x1,invalid,,,,error[old]: no tree,,0.0.1,1,pe9c552f18ec5aaad\n"
    "tree,4x1,finished,250,240,9,,wse3,0.0.1,1,paa77037a6ad29bdb";
const std::string resume_earlier =
    "sweep collective reduce --algorithm chain,tree --grid 2x1,4x1 --csv old.csv --resume ";

TEST_F(Sweep, ReportsAndPlotsTheRowsOfAnEarlierVersion) {
  write("old.csv", earlier_file + '\n');
  const Reply reply = weft(resume_earlier + "--json -");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.number("/sweep/resumed"), 4);
  EXPECT_EQ(reply.at("/sweep/rows/1/gone"), "8");
  EXPECT_EQ(reply.at("/sweep/rows/1/version"), "0.0.1");
  EXPECT_EQ(reply.number("/sweep/fits/0/slope"), 100);
  EXPECT_THAT(weft(resume_earlier + "--plot p.svg").out, says("by Weft 0.0.1 on wse3"));
  EXPECT_THAT(contents("p.svg"), says("by Weft 0.0.1 on wse3"));
  EXPECT_EQ(contents("old.csv"), earlier_file + '\n');
}

TEST_F(Sweep, SaysSoWhenItAddsToTheRowsOfAnEarlierVersion) {
  write("old.csv", earlier_file);
  for (int time = 0; time < 2; ++time) {
    const Reply reply = weft(resume_earlier + "--grid 8x1");
    EXPECT_EQ(reply.code, 0);
    EXPECT_THAT(reply.err, says("warning[sweep-versions]", "4 rows from Weft 0.0.1 and 2 rows"));
    EXPECT_THAT(reply.out, says("by Weft 0.0.1 and ", "  version\n", "  0.0.1\n"));
    EXPECT_THAT(contents("old.csv"), says("\ntree,4x1,finished,250,240,", ",9,,wse3,0.0.1,1,p",
                                          "no tree,,0.0.1,1,p", "\ntree,8x1,finished,"));
  }
}

TEST_F(Sweep, ReadsButDoesNotAddToRowsTimedOnAnotherProcessor) {
  const std::string line = "sweep host --size 4 --csv rows.csv --resume --maxit 1";
  ASSERT_EQ(weft(line).code, 0);
  std::string text = contents("rows.csv");
  text.replace(text.rfind('-'), 9, "-00000000");
  write("rows.csv", text);
  EXPECT_THAT(weft(line).out, says("1 resumed"));
  EXPECT_THAT(weft(line + ",2").err, says("cannot-resume", "another model of processor"));
  EXPECT_EQ(contents("rows.csv"), text);
}

TEST_F(Sweep, ResumesAFileThatASpreadsheetHasSaved) {
  const std::string header = "\"point\";cycles;correct;Notes;status;version;format;;\r";
  const std::string rest = ";finished;0.0.1;1;;\r;;;;;;;;\r";
  const std::string point = "pca10dec285e84733;";
  std::string utf16 = "\xff\xfe";
  for (const char byte : header + point + "1.234,5;TRUE;odd" + rest) utf16 += {byte, '\0'};
  write("old.csv", utf16);
  const Reply reply = weft(resume_earlier + "--json -");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.number("/sweep/rows/1/cycles"), 1234.5);
  EXPECT_EQ(reply.at("/sweep/rows/1/correct"), "true");
  EXPECT_THAT(contents("old.csv"), says(",Notes,", ",odd,"));

  for (const char* number : {"1,234", "1.234"}) {
    write("old.csv", fmt::format("{}{}{};;{}", header, point, number, rest));
    EXPECT_THAT(weft(resume_earlier).err, says("old.csv:2:1", "decimals or between thousands"));
  }
}

TEST_F(Sweep, KnowsAPointByWhatItReadsAndByNothingElse) {
  std::filesystem::create_directory("own");
  write("own/one.paint", "param KERNEL\ncode(tile() KERNEL [])");
  write("own/a.w", "// Saved in rows.csv\nsp x;\nmain { x = 1; }");
  write("own/x.csv", "1\n");
  write("own/one.toml",
        "# weft sweep run one.toml --csv \"../rows.csv\"\nformat = 1\nlayout = \"one.paint\"\n"
        "[inputs]\nx = \"x.csv\"\n[outputs]\nx = \"x.npy\"\n");
  const std::string line = "sweep run own/one.toml KERNEL=a --csv rows.csv --resume";
  ASSERT_EQ(weft(line).code, 0);
  ASSERT_EQ(weft("run own/one.toml KERNEL=a").code, 0);
  write("own/a.w", "// Saved in rows.csv\r\nsp x;\r\nmain { x = 1; }");
  EXPECT_THAT(weft(line).out, says("1 resumed"));
  for (const char* input : {"own/a.w", "own/x.csv"}) {
    const std::string before = contents(input);
    write(input, before + "\n");
    EXPECT_THAT(weft(line).err, says("cannot-resume")) << input;
    write(input, before);
  }
}

TEST_F(Sweep, DoesNotResumeOnceAnImportedKernelHasChanged) {
  write_variant("mine.w", "kernels/jacobi.w", "import halo;", "import halo;\nimport extra;");
  write("extra.w", "// One.\n");
  const std::string line = "sweep solve --kernel mine.w --maxit 1,2 --csv rows.csv --resume";
  ASSERT_EQ(weft(line).code, 0);
  EXPECT_THAT(weft(line).out, says("2 resumed"));
  write("extra.w", "// Two.\n");
  EXPECT_THAT(weft(line).err, says("cannot-resume"));
}

TEST_F(Sweep, NamesTheFileThatHasChangedWhereverItWasFound) {
  write("study/lib/k.w", "param N; sp x; main { x = N; }");
  write("study/one.paint", "param N\ncode(tile() 'k [N:N])");
  write("study/e.toml", "format = 1\nlayout = 'one.paint'\ninclude = ['lib']\n");
  const std::string line = "sweep run study/e.toml N=1,2 --csv s.csv --resume";
  ASSERT_EQ(weft(line).code, 0) << weft(line).err;
  EXPECT_THAT(weft(line).out, says("2 resumed"));
  write("study/k.w", "param N; sp x; main { x = N + 1; }");  // It is found first.
  EXPECT_THAT(weft(line).err, says("cannot-resume", "`k.w` has changed"));
}

TEST_F(Sweep, ResumesWithOtherThreadsAndNamesARealDifference) {
  ASSERT_EQ(weft(reduces + "--threads 1 --csv s.csv --plot p.svg").code, 0);
  EXPECT_THAT(contents("p.svg"), testing::Not(says("threads")));
  EXPECT_THAT(weft(reduces + "--csv s.csv --resume").out, says("6 resumed"));
  EXPECT_THAT(weft(reduces + "--csv s.csv --resume --length 2").err,
              says("it has nothing where this sweep has `--length=2`"));
}

TEST_F(Sweep, DoesNotReplaceAFileThatOnlyItsLastPointReads) {
  write("one.w", "sp x; main { }");
  write("one.paint", "code(tile() 'one [])");
  write("a.toml", "format = 1\nlayout = 'one.paint'\n");
  write("b.toml", "format = 1\nlayout = 'one.paint'\ninputs.x = 'x.csv'");
  write("x.csv", "1\n");
  EXPECT_THAT(weft("sweep run a.toml,b.toml --jobs 1 --csv x.csv").err, says("file-clash"));
  EXPECT_EQ(contents("x.csv"), "1\n");
}

TEST_F(Sweep, RefusesBadInputBeforeItRunsAnything) {
  for (const auto& [rows, options, message] : std::vector<std::array<std::string, 3>>{
           {"", "check", "solve, run, collective or host"},
           {"", "", "needs its COMMAND"},
           {"", "solve --out u.npy", "has no option `--out`"},
           {"", "solve --resume", "--resume needs --csv"},
           {"", "solve --plot p.svg", "--plot needs a list"},
           {"", "solve --maxit 1,2 --x maxi", "did you mean `maxit`"},
           {"", "solve --y speed", "--y takes one of cycles"},
           {"", "run tutorial W", "expected NAME=VALUE"},
           {"a", "solve --rows r --csv ./r", "named for both"},
           {"1", "solve --u0 0,r --csv ./r", "named for both --csv and --u0"},
           {"# nothing", "solve --rows r", "has no rows"},
           {"grid=2 block=3", "solve --rows r", "starts with its label"},
           {"a\nb gird=2", "solve --rows r", "r:2:3: error[bad-sweep]"},
           {"a b", "solve --rows r", "needs double quotes"},
           {"\"a", "solve --rows r", "not closed"},
           {"a --grid", "solve --rows r", "needs a value"},
           {"a grid=2 grid=3", "solve --rows r", "twice"},
           {"a grid=2", "solve --rows r --grid 3,4", "also varies"}}) {
    write("r", rows);
    const Reply reply = weft("sweep " + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says(message));
  }
}

}  // namespace
}  // namespace weft::cli
