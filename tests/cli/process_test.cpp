// What depends on the surroundings: terminals, signals and streams that fail.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "cli/harness.hpp"
#include "cli/parser.hpp"
#include "support/full_run.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Process = InScratchFolder;

const std::string executable = "'" WEFT_EXECUTABLE "'";

int shell(const std::string& line) {
  const int status = std::system(line.c_str());
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/// What a command line shows on a terminal that is its standard error.
std::string on_a_terminal(const std::string& line) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) return "no terminal";
  shell(line + " 2>" + ptsname(terminal));
  std::array<char, 4096> shown{};
  const ssize_t count = read(terminal, shown.data(), shown.size());
  close(terminal);
  return {shown.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

TEST_F(Process, ShowsProgressOnlyOnATerminal) {
  const std::chrono::milliseconds at_once{0};
  const Terminal terminal{.interactive = true, .progress_interval = at_once};
  EXPECT_THAT(weft("solve", terminal).err, says("cycle ", "Ctrl-C"));
  EXPECT_EQ(weft("solve -q", terminal).err, "");
  EXPECT_EQ(weft("solve", {.progress_interval = at_once}).err, "");
}

TEST_F(Process, UsesColorOnlyOnATerminalAndNeverWithNoColor) {
  const std::string line = executable + " slove";
  EXPECT_THAT(on_a_terminal("NO_COLOR= TERM=xterm " + line), HasSubstr("\x1b[1;31merror"));
  EXPECT_THAT(on_a_terminal("NO_COLOR=1 TERM=xterm " + line), StartsWith("error["));
  EXPECT_THAT(on_a_terminal("NO_COLOR= TERM=dumb " + line), StartsWith("error["));
  shell("NO_COLOR= TERM=xterm " + line + " 2>err");
  EXPECT_THAT(contents("err"), StartsWith("error["));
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

TEST_F(Process, TakesAReadThatCtrlCBreaksForNoBadInput) {
  const std::atomic<bool> pressed = true;
  const Reply reply = weft("run unread.paint --json -", {.stop_request = &pressed});
  EXPECT_EQ(reply.code, 130);
  EXPECT_EQ(reply.at("/status"), "interrupted");
}

TEST_F(Process, EndsAfterSigtermEvenWhileNobodyReadsItsOutput) {
  SKIP_UNLESS_FULL_RUN();
  EXPECT_EQ(shell("mkfifo pipe; " + executable +
                  " host --maxit 1 --out pipe & exec 3<pipe; kill -TERM $!; wait $!"),
            130);
}

TEST_F(Process, ReportsAFullDiskAndAClosedPipe) {
  EXPECT_EQ(shell(executable + " solve >/dev/full 2>err"), 2);
  EXPECT_THAT(contents("err"), says("cannot-write", "No space left"));
  EXPECT_EQ(shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; " + executable + " solve >&4 2>err"), 2);
  EXPECT_THAT(contents("err"), says("cannot-write", "Broken pipe"));
}

TEST_F(Process, HasHelpWithAnExampleForEveryCommand) {
  for (const commands::Command& command : every_command()) {
    const std::string name(command.name);
    EXPECT_THAT(weft("--help").out, HasSubstr(name));
    EXPECT_THAT(weft(name + " --help").out, says("--json", "Example:\n  weft " + name));
    std::istringstream example(std::string(command.example.substr(command.example.find(' '))));
    EXPECT_EQ(parse_command_line({std::istream_iterator<std::string>(example), {}}).command,
              &command);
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
  EXPECT_THAT(weft("solve --grid --block 3").err, HasSubstr("--grid needs a value"));
  EXPECT_THAT(weft("solve --strict=1").err, HasSubstr("--strict takes no value"));
  EXPECT_THAT(weft("run W=3 tutorial").err, HasSubstr("the program before its parameters"));
  EXPECT_THAT(weft("-q solve").err, HasSubstr("options follow the command"));
}

TEST_F(Process, TakesEachCountUpToItsLimitAndNoFurther) {
  const std::string solve = "solve --grid 1x1 --block 1 --tol2 1e30 ";
  const std::string host = "host --size 1 --tol2 1e30 ";
  for (const auto& [line, most] : std::vector<std::pair<std::string, std::int64_t>>{
           {solve + "--maxit ", 4'294'967'295},
           {host + "--maxit ", 4'294'967'295},
           {solve + "--check-every ", 2'147'483'647},
           {host + "--check-every ", 2'147'483'647},
           {solve + "--threads ", 1024},
           {host + "--threads ", 1024},
           {"solve --max-cycles 1 --shake ", 1'000'000}}) {
    const Reply within = weft(line + std::to_string(most));
    EXPECT_NE(within.code, 2) << line << within.err;
    const Reply beyond = weft(line + std::to_string(most + 1));
    EXPECT_EQ(beyond.code, 2) << line;
    EXPECT_THAT(beyond.err, says("error[bad-option]", "a whole number from"));
  }
}

TEST_F(Process, NamesTheTuningsThatChangedItsCycles) {
  const Reply tuned = weft("solve --tune ramp.latency=9 --json -");
  EXPECT_EQ(tuned.at("/tunings/0"), "ramp.latency=9");
  EXPECT_GT(tuned.number("/cycles"), weft("solve --json -").number("/cycles"));
}

}  // namespace
}  // namespace weft::cli
