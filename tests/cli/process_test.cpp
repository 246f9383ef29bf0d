// What depends on the surroundings: terminals, signals and streams that fail.
#include <sys/wait.h>

#include <cstdlib>

#include "cli/command.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;
using testing::Not;
using Process = InScratchFolder;

const std::string executable = "'" WEFT_EXECUTABLE "'";

int shell(const std::string& line) {
  const int status = std::system(line.c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST_F(Process, ShowsProgressOnlyOnATerminal) {
  const std::chrono::milliseconds at_once{0};
  const Terminal terminal{.interactive = true, .progress_interval = at_once};
  EXPECT_THAT(weft("solve", terminal).err, says("cycle ", "Ctrl-C"));
  EXPECT_EQ(weft("solve -q", terminal).err, "");
  EXPECT_EQ(weft("solve", {.progress_interval = at_once}).err, "");
}

TEST_F(Process, UsesColorOnlyWhereItIsAllowed) {
  EXPECT_THAT(weft("slove", {.color = true}).err, HasSubstr("\x1b[1;31merror"));
  EXPECT_THAT(weft("slove", {.interactive = true}).err, Not(HasSubstr("\x1b")));
}

TEST_F(Process, SaysWhereThePesStandOnCtrlC) {
  write("spin.w", "xp x;\nmain { while (x >= 0) x = 1; }");
  write("u.bin", "precious");
  // The layout comes through a FIFO, so the signal cannot arrive before the program is listening.
  EXPECT_EQ(shell("mkfifo spin.paint; " + executable +
                  " run spin.paint --get x=u.bin --json r.json >out 2>err &"
                  "echo \"code(rect(0 0 4 4) 'spin [])\" >spin.paint; kill -INT $!; wait $!"),
            130);
  EXPECT_THAT(contents("err"), says("interrupted", "spin.w:2"));
  EXPECT_EQ(Reply{.out = contents("r.json")}.at("/status"), "interrupted");
  EXPECT_EQ(contents("u.bin"), "precious");
}

TEST_F(Process, ReportsAFullDiskAndAClosedPipe) {
  EXPECT_EQ(shell(executable + " solve >/dev/full 2>err"), 2);
  EXPECT_THAT(contents("err"), says("cannot-write", "No space left"));
  EXPECT_EQ(shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; " + executable + " solve >&4 2>err"), 2);
  EXPECT_THAT(contents("err"), says("cannot-write", "Broken pipe"));
}

TEST_F(Process, HasHelpWithAnExampleForEveryCommand) {
  for (const Command& command : commands()) {
    const std::string name(command.name);
    EXPECT_THAT(weft("--help").out, HasSubstr(name));
    EXPECT_THAT(weft(name + " --help").out, says("--json", "Example:\n  weft " + name));
  }
  EXPECT_EQ(weft("--version").out, "weft " + std::string(version()) + "\n");
}

TEST_F(Process, ReportsBadOptionsInJsonToo) {
  for (const std::string line :
       {"solve --grid 3x", "solve --grid 3x3x3", "solve --maxit 1.5", "solve --maxit 4294967296",
        "solve --tol2 nan", "solve --threads -1", "solve --kernel slow", "solve extra", "run",
        "run tutorial W", "run tutorial --set grid.f", "run tutorial -I nowhere"}) {
    const Reply reply = weft(line + " --json -");
    EXPECT_EQ(reply.code, 2) << line;
    EXPECT_EQ(reply.at("/status"), "invalid");
    EXPECT_EQ(reply.at("/diagnostics/0/code"), "bad-option") << line;
  }
  EXPECT_THAT(weft("solve --grid").err, HasSubstr("--grid needs a value"));
}

TEST_F(Process, NamesTheTuningsThatChangedItsCycles) {
  const Reply tuned = weft("solve --tune ramp.latency=9 --json -");
  EXPECT_EQ(tuned.at("/tunings/0"), "ramp.latency=9");
  EXPECT_GT(tuned.number("/cycles"), weft("solve --json -").number("/cycles"));
}

}  // namespace
}  // namespace weft::cli
