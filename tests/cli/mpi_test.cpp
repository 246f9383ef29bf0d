// `weft` under a real mpirun. It listens on every interface, so it runs in a network of its own.
#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

/// Runs a shell line with loopback as the only network.
int isolated(const std::string& line) {
  write("line.sh",
        "ip link set lo up || exit\nWEFT='" WEFT_EXECUTABLE
        "'\n"
        "MPIRUN='timeout 200 mpirun --allow-run-as-root --oversubscribe --bind-to none'\n" +
            line);
  const int status =
      std::system("PATH=$PATH:/usr/sbin:/sbin unshare --net --map-root-user sh line.sh");
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Reply on_ranks(int ranks, const std::string& arguments) {
  const int code = isolated(fmt::format("$MPIRUN -n {} \"$WEFT\" {} >out 2>err", ranks, arguments));
  return {code, contents("out"), contents("err")};
}

/// The report, less the wall-clock times.
std::string timeless(const std::string& json) {
  std::istringstream lines(json);
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("seconds\"") == std::string::npos) kept += line + '\n';
  }
  return kept;
}

class Mpi : public InScratchFolder {
 protected:
  void SetUp() override {
    if (isolated("command -v mpirun >/dev/null") != 0)
      GTEST_SKIP() << "needs mpirun, ip and unshare";
  }
};

TEST_F(Mpi, GivesTheReportAndTheFieldOfOneProcess) {
  const std::string solve = "solve --grid 4x9 --block 3 --maxit 3 --threads 1 --json - --out ";
  const Reply alone = weft(solve + "1.npy");
  for (const int ranks : {2, 3}) {
    const std::string field = fmt::format("{}.npy", ranks);
    const Reply shared = on_ranks(ranks, solve + field);
    EXPECT_EQ(shared.code, 0) << shared.err;
    EXPECT_EQ(timeless(shared.out), timeless(alone.out));
    EXPECT_EQ(contents(field), contents("1.npy"));
  }
}

TEST_F(Mpi, SharesOutASweepAndGivesTheRowsOfOneProcess) {
  const std::string sweep = "sweep solve --grid 1..4 --block 2,3,0 --maxit 2 --csv ";
  const Reply shared = on_ranks(3, sweep + "3.csv");
  EXPECT_EQ(shared.code, 0) << shared.err;
  EXPECT_EQ(shared.out, weft(sweep + "1.csv").out);
  EXPECT_EQ(contents("3.csv"), contents("1.csv"));
  EXPECT_EQ(on_ranks(2, sweep + "3.csv --resume --f 2").code, 2);
}

TEST_F(Mpi, ExplainsADeadlockAndAFaultOnAnotherRank) {
  write("top.paint", "let c = color() code(paint(rect(0 0 2 4) c [C>C]) 'top [s:c HANG:HANG])");
  write("top.w",
        "xp param HANG; sp socket s; sp v[3]; xp y[1] address(0x7c45);\n"
        "if (HANG && y[0] == 3) v[0] = s[]; else v[y[0]] = 1;");
  for (const auto& [hang, code] : {std::pair{1, 3}, {0, 4}}) {
    const std::string run = fmt::format("run top.paint HANG={} --json -", hang);
    const Reply shared = on_ranks(2, run);
    EXPECT_EQ(shared.code, code);
    EXPECT_THAT(shared.err, says("PE (0, 3)"));
    EXPECT_EQ(timeless(shared.out), timeless(weft(run).out));
  }
}

TEST_F(Mpi, StopsEveryRankOnCtrlC) {
  write("spin.w", "xp x;\nmain { while (x >= 0) x = 1; }");
  write("spin.paint", "code(rect(0 0 4 4) 'spin [])");
  // The first rank's layout comes through a FIFO, so the signal cannot arrive before it listens.
  isolated(
      "mkfifo late.paint\n"
      "$MPIRUN -n 1 \"$WEFT\" run late.paint --json r.json : -n 1 sh -c "
      "'echo $$ >pid; exec \"$0\" run spin.paint' \"$WEFT\" 2>err &\n"
      "cat spin.paint >late.paint; kill -INT $(cat pid); wait");
  EXPECT_EQ(Reply{.out = contents("r.json")}.at("/status"), "interrupted");
  EXPECT_THAT(contents("err"), says("16 PEs at (0..3, 0..3) run at spin.w:2"));
}

TEST_F(Mpi, DoesNotWaitForARankThatHasFailed) {
  EXPECT_EQ(isolated("$MPIRUN -n 1 \"$WEFT\" solve : -n 1 \"$WEFT\" solve --u0 missing.npy 2>err"),
            2);
  EXPECT_THAT(contents("err"), says("error[rank-failed]"));
}

}  // namespace
}  // namespace weft::cli
