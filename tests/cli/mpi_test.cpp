// `weft` under a real mpirun. It listens on every interface, so it runs in a network of its own.
#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <map>
#include <sstream>

#include "base/computer.hpp"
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
  EXPECT_THAT(contents("err"), says("on rank 1: ", "missing.npy"));
}

TEST_F(Mpi, SaysOnceThatTheReportCannotBeWritten) {
  const Reply reply = on_ranks(2, "solve --json missing/r.json");
  EXPECT_EQ(reply.code, 2);
  EXPECT_THAT(reply.err, says("error[cannot-write]"));
  EXPECT_EQ(reply.err.find("error[cannot-write]"), reply.err.rfind("error[cannot-write]"));
}

/// Two ranks, each in a folder of its own, as if on two computers.
class MpiApart : public Mpi {
 protected:
  MpiApart() {
    for (const std::filesystem::path folder : {"a", "b"}) {
      std::filesystem::create_directory(folder);
      write(folder / "fill.paint", "name(rect(0 0 1 2) : code('fill [K:K]) 'g)");
      write(folder / "fill.w", "xp param K; sp v[1]; v[0] = K;");
      write(folder / "u.csv", "1\n2\n");
    }
  }

  static Reply apart(const std::string& first, const std::string& second) {
    const int code = isolated(fmt::format(
        R"($MPIRUN -n 1 -wdir a "$WEFT" {} --json - : -n 1 -wdir b "$WEFT" {} >out 2>err)", first,
        second));
    return {code, contents("out"), contents("err")};
  }

  static std::string refusal_of(const std::string& first, const std::string& second) {
    const Reply reply = apart(first, second);
    EXPECT_EQ(reply.code, 2) << reply.err;
    return reply.at("/diagnostics/0/message");
  }
  static std::string refusal_of(const std::string& line) { return refusal_of(line, line); }
};

TEST_F(MpiApart, NamesTheFileThatDiffersOrIsBad) {
  const std::string run = "run fill.paint K=1 --get g.v=v.csv";
  const std::string sweep = "sweep run fill.paint K=1,2";
  EXPECT_EQ(apart(sweep, sweep + " --threads 1").code, 0);
  write("b/fill.w", "xp param K; sp v[1]; v[0] = K + 1;");
  EXPECT_THAT(refusal_of(run), says("fill.w` on rank 1 differs"));
  EXPECT_FALSE(std::filesystem::exists("a/v.csv"));
  EXPECT_THAT(refusal_of(sweep), says("fill.w` on rank 1 differs"));
  write("b/fill.w", "xp param K; sp v[1]; v[0] = nothing;");
  EXPECT_THAT(refusal_of(sweep), says("on rank 1: ", "nothing"));
  EXPECT_THAT(contents("err"), says("v[0] = nothing;"));
  write("b/u.csv", "1\n3\n");
  EXPECT_THAT(refusal_of("solve --grid 1x2 --maxit 1 --u0 u.csv"), says("`u.csv` on rank 1"));
}

TEST_F(MpiApart, NamesTheOptionOrTheCommandThatDiffers) {
  EXPECT_THAT(refusal_of("solve --grid 2x2", "solve --grid 2x4"),
              says("--grid is `2x2` on rank 0, but `2x4` on rank 1"));
  EXPECT_THAT(contents("err"), says("error[ranks-differ]"));
  EXPECT_THAT(refusal_of("validate", "sweep solve"), says("the command is `validate`"));
  EXPECT_THAT(refusal_of("solve", "solve --gird 2"), says("on rank 1: ", "--gird"));
}

TEST_F(MpiApart, GivesUpOnATaskThatNeverJoins) {
  // One that ended instead might be noticed by mpirun first.
  EXPECT_EQ(isolated(R"($MPIRUN -n 1 "$WEFT" solve : -n 1 sleep 150 >out 2>err)"), 2);
  EXPECT_THAT(contents("err"), says("has not joined"));
}

TEST_F(Mpi, IsNotStartedByCommandsThatSimulateNothing) {
  write("job.sh", "set -e; $1 --version; $1 init d; $1 host --size 4 --out u.npy; $1 solve");
  EXPECT_EQ(isolated("$MPIRUN -n 2 sh job.sh \"$WEFT\" >out 2>err"), 0) << contents("err");
  const std::string out = contents("out");
  const std::string version = weft("--version").out;
  EXPECT_THAT(out, says(version, "bit for bit"));
  EXPECT_EQ(out.find(version), out.rfind(version));
  EXPECT_THAT(contents("err"), says("warning[first-task-only]"));
}

TEST_F(Mpi, SharesOneRunUnderAPmixLauncher) {
  EXPECT_EQ(isolated("$MPIRUN -n 2 env -u OMPI_COMM_WORLD_SIZE -u OMPI_COMM_WORLD_RANK \"$WEFT\" "
                     "solve --json - >out"),
            0);
  EXPECT_EQ(timeless(contents("out")), timeless(weft("solve --json -").out));
}

TEST_F(Mpi, RefusesTheLauncherOfAnotherMpiUnlessToldToRunAlone) {
  const std::string line = "PMI_SIZE=2 PMI_RANK=1 \"$WEFT\" solve --out u.npy >out 2>err";
  EXPECT_EQ(isolated(line), 2);
  EXPECT_THAT(contents("err"), says("error[wrong-launcher]", "PMI_SIZE is 2"));
  EXPECT_FALSE(std::filesystem::exists("u.npy"));
  EXPECT_EQ(isolated(line + " --no-mpi"), 0);
  EXPECT_TRUE(std::filesystem::exists("u.npy"));
}

/// "RANK of TASKS", with 0 tasks if they are not told.
std::string launch_in(const std::map<std::string, const char*>& variables) {
  const auto launch = engine::find_launch(
      [&](const char* name) { return variables.contains(name) ? variables.at(name) : nullptr; });
  return launch ? fmt::format("{} of {}", launch->rank, launch->tasks.value_or(0)) : "alone";
}

TEST(Launch, IsToldByTheInnermostLauncher) {
  const auto step = [](const char* tasks) { return std::pair{"SLURM_STEP_NUM_TASKS", tasks}; };
  EXPECT_EQ(launch_in({step("4"), {"SLURM_PROCID", "3"}, {"SLURM_STEP_ID", "0"}}), "3 of 4");
  EXPECT_EQ(launch_in({step("4"), {"PMI_SIZE", "8"}, {"PMI_RANK", "5"}}), "5 of 8");
  EXPECT_EQ(launch_in({step("1"), {"PMIX_RANK", "2"}, {"PMIX_NAMESPACE", "prte@1"}}), "2 of 0");
  EXPECT_EQ(launch_in({{"PMI_ID", "1"}, {"PMI_PORT", "here:1"}}), "1 of 0");
  EXPECT_EQ(launch_in({step("4"), {"OMPI_COMM_WORLD_SIZE", "1"}, {"PMIX_RANK", "0"}}), "alone");
  EXPECT_EQ(launch_in({step("1"), {"PMIX_RANK", "0"}, {"PMIX_NAMESPACE", "slurm.pmix.7.0"}}),
            "alone");
  EXPECT_EQ(launch_in({{"SLURM_NTASKS", "4"}, {"SLURM_PROCID", "0"}}), "alone") << "sbatch";
  EXPECT_EQ(launch_in({step("4"), {"SLURM_STEP_ID", "4294967290"}}), "alone") << "salloc";
}

TEST(Threads, AreFewEnoughForTheCoresAndChangeNoBit) {
  EXPECT_EQ(worthwhile_threads(5, 1), 5);
  EXPECT_EQ(worthwhile_threads(1024, 2), 8);
  EXPECT_EQ(worthwhile_threads(1024, 96), 96);
  const std::string solve = "solve --grid 2x24 --maxit 2 --json - --threads ";
  EXPECT_EQ(timeless(weft(solve + "1024").out), timeless(weft(solve + "1").out));
}

TEST(Threads, AreSharedOutBetweenTheRanksOfAComputer) {
  using Cores = std::vector<int>;
  EXPECT_EQ(share_of_cores(Cores{1, 1, 0, 0}, Cores(4, 1), 99), 2) << "bound";
  EXPECT_EQ(share_of_cores(Cores(6, 1), Cores(6, 3), 99), 2) << "unbound";
  EXPECT_EQ(share_of_cores(Cores(2, 1), Cores(2, 5), 99), 1) << "crowded";
  EXPECT_EQ(share_of_cores(Cores(8, 1), Cores(8, 1), 3), 3) << "with a quota";
}

}  // namespace
}  // namespace weft::cli
