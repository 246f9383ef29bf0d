#include <fmt/core.h>

#include <atomic>

#include "arrays/array_files.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using Host = InScratchFolder;
using Roofline = InScratchFolder;

TEST_F(Host, GivesThePublishedAnswerPlainOrBlocked) {
  for (const char* loop : {"--plain", "--threads 2"}) {
    const Reply reply = weft(fmt::format("host --u0 {} --tol2 36349.7 {} --out u.npy --json -",
                                         poisson("w4h3-u0.npy"), loop));
    ASSERT_EQ(reply.code, 0) << reply.err;
    EXPECT_EQ(reply.at("/host/size"), R"({"height":18,"width":24})");
    EXPECT_EQ(reply.at("/host/stop"), "converged");
    EXPECT_EQ(reply.number("/host/sweeps"), 3);
    EXPECT_NEAR(reply.number("/host/residuals/2"), 26778.1, 0.1);
    EXPECT_TRUE(read_array("u.npy") == read_array(poisson("w4h3-u.npy")));
  }
}

TEST_F(Host, StartsFromTheSameFieldAsTheFabric) {
  ASSERT_EQ(weft("solve --grid 3x2 --block 4 --maxit 3 --out fabric.npy").code, 0);
  EXPECT_THAT(weft("host --size 12x8 --maxit 3 --out host.npy").out,
              says("12x8 points in f32", "3, stopped at maxit", "point updates a second"));
  EXPECT_EQ(contents("host.npy"), contents("fabric.npy"));
}

TEST_F(Host, ContinuesASolidFieldFromItsFileInDoublePrecision) {
  const std::string host = "host --precision f64 --method sor --omega 1.25 --f 0.1 ";
  ASSERT_EQ(weft(host + "--size 5x4x3 --maxit 7 --out whole.npy").code, 0);
  ASSERT_EQ(weft(host + "--size 5x4x3 --maxit 3 --out part.npy").code, 0);
  const Reply reply = weft(host + "--u0 part.npy --maxit 4 --out rest.npy --json -");
  EXPECT_EQ(reply.number("/host/omega"), 1.25);
  const Array field = read_array("rest.npy");
  EXPECT_EQ(field.type, ElementType::f64);
  EXPECT_EQ(field.shape, (Shape{3, 4, 5}));
  EXPECT_TRUE(field == read_array("whole.npy"));
}

TEST_F(Host, TestsConvergenceOnlyEveryKSweeps) {
  EXPECT_EQ(weft("host --size 8 --tol2 1e9 --check-every 4 --json -").number("/host/sweeps"), 4);
}

TEST_F(Host, ReportsDivergenceAndKeepsAnEarlierField) {
  write("u.csv", "1\n");
  const Reply reply = weft("host --size 4 --u0 3e38 --out u.csv --json -");
  EXPECT_EQ(reply.code, 1);
  EXPECT_EQ(reply.at("/host/stop"), "diverged");
  EXPECT_THAT(reply.err, says("error[diverged]"));
  EXPECT_EQ(contents("u.csv"), "1\n");
}

TEST_F(Host, WarnsOnlyOfAResidualThatUnderflowed) {
  const std::string line = "host --size 4x4 --u0 0 --maxit 600 ";
  EXPECT_THAT(weft(line + "--precision f64 --f 1e-170").err,
              says("warning[early-stop]", "underflowed"));
  for (const char* sound : {"--f 1e-24", "--precision f64 --f 1e-100", "--precision f64 --f 0"})
    EXPECT_EQ(weft(line + sound).err, "") << sound;
}

TEST_F(Host, StopsWhenInterrupted) {
  const std::atomic<bool> stop = true;
  for (const char* line : {"host --maxit 1e9 --out file", "roofline --size 8 --plot file"}) {
    const Reply reply = weft(fmt::format("{} --json -", line), {.stop_request = &stop});
    EXPECT_EQ(reply.code, 130);
    EXPECT_EQ(reply.at("/status"), "interrupted");
    EXPECT_FALSE(std::filesystem::exists("file"));
  }
}

TEST_F(Host, RtolLiftsTheDefaultsThatWouldCutItShort) {
  const std::string line = "host --size 24 --json - ";
  const Reply free = weft(line + "--rtol 1e-4");
  EXPECT_EQ(free.at("/host/stop"), "converged");
  EXPECT_GT(free.number("/host/sweeps"), 50);
  EXPECT_LE(free.number("/host/relative_residual"), 1e-4);
  EXPECT_EQ(free.err, "");
  EXPECT_EQ(weft(line + "--rtol 1e-4 --maxit 60").at("/host/stop"), "maxit");

  // Jacobi comes to a field that a sweep no longer changes, which is not the answer.
  const Reply stuck = weft(line + "--rtol 1e-9");
  EXPECT_EQ(stuck.code, 0);
  EXPECT_EQ(stuck.at("/host/stop"), "stalled");
  EXPECT_THAT(stuck.err, says("warning[stalled]", "above the rtol of 1e-09", "--precision f64"));
  EXPECT_THAT(weft(line + "--rtol 1e-9 --tol2 1").err, says("warning[early-stop]", "tol2 was met"));
}

TEST_F(Host, EveryReportHasTheRelativeResidual) {
  const std::string line = "host --size 1 --u0 0 --method sor --omega 0.5 --maxit 2";
  EXPECT_THAT(weft(line).out, testing::ContainsRegex("relative residual +0.25\n"));
  EXPECT_EQ(weft(line + " --json -").number("/host/relative_residual"), 0.25);
  EXPECT_EQ(weft("sweep " + line + " --json -").number("/sweep/rows/0/relative_residual"), 0.25);
}

TEST_F(Host, TakesABoundaryInThreeForms) {
  // The inside and the corners hold what would be refused or rounded anywhere else.
  write("a=b.csv", "1e300,2,2,nan\n2,nan,1e300,2\n0,2,2,0\n");
  const std::string line = "host --u0 0 --f 0 --maxit 1 --out u.csv --boundary ";
  for (const char* form : {"2 --size 2x1", "left=2,Top=2,right=2,bottom=2 --size 2x1", "a=b.csv"}) {
    EXPECT_EQ(weft(line + form).err, "") << form;
    EXPECT_THAT(read_array("u.csv").values<float>(), testing::ElementsAre(1.5, 1.5)) << form;
  }
  ASSERT_EQ(weft(line + "bottom=4,right=-8 --size 2x2").code, 0);
  EXPECT_THAT(read_array("u.csv").values<float>(), testing::ElementsAre(1, -1, 0, -2));
}

TEST_F(Host, ASweepTakesSidesAsOneValueAndNumbersAsAList) {
  const Reply reply = weft("sweep host --size 4 --boundary 0,1 --boundary left=1,top=2 --json -");
  EXPECT_EQ(reply.number("/sweep/points"), 3);
  EXPECT_EQ(reply.at("/sweep/rows/2/boundary"), "left=1,top=2");
  EXPECT_EQ(reply.at("/sweep/rows/2/status"), "finished");
}

TEST_F(Host, ASweepIsNotResumedWithAnotherBoundaryFile) {
  const std::string line = "sweep host --boundary edge.csv --csv rows.csv --resume --maxit 1,2";
  write("edge.csv", "0,1,0\n1,0,1\n0,1,0\n");
  ASSERT_EQ(weft(line).code, 0);
  EXPECT_EQ(weft(line + " --json -").number("/sweep/resumed"), 2);
  write("edge.csv", "0,2,0\n1,0,1\n0,1,0\n");
  EXPECT_THAT(weft(line).err, says("cannot-resume", "`edge.csv` has changed"));
}

TEST_F(Host, RefusesBadInput) {
  write("edge.csv", "0,1,0\n1,0,1\n0,inf,0\n");
  write("wide.csv", "1,2,3\n4,5,6\n");
  write_array("line.npy", Array::of(std::vector<float>(4), {4}));
  for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
           {"host --size 0x4", "--size takes"},
           {"host --size 2x2x2x2", "--size takes"},
           {"host --size 2000000000x2000000000x2000000000", "host-memory"},
           {"host --method gs", "jacobi, rbgs or sor"},
           {"host --precision f16", "f32 or f64"},
           {"host --omega 1.5", "omega belongs to the method sor"},
           {"host --method sor --omega 2", "below 2"},
           {"host --size 2x3 --u0 wide.csv", "has shape (2, 3), but a field of 2x3 needs (3, 2)"},
           {"host --f line.npy", "has shape (4,)"},
           {"host --rtol -1", "--rtol takes a number from 0"},
           {"host --boundary lefy=1", "no side `lefy`; did you mean `left`?"},
           {"host --boundary left=1,2", "as in left=1,top=0.5"},
           {"host --boundary left=hot", "as in left=1,top=0.5"},
           {"host --boundary left=1,left=2", "`left` twice"},
           {"host --boundary front=1", "only a 3-D field"},
           {"host --boundary nan", "must be finite"},
           {"host --boundary edge.csv", "edge.csv holds inf"},
           {"host --boundary top=1e39", "f32 takes numbers from"},
           {"host --boundary wide.csv", "has shape (2, 3), but a boundary has at least 3 rows"},
           {"host --boundary wide.csv --f wide.csv", "a field of 3x2 needs (4, 5)"},
           {"host --boundary edge.csv --json edge.csv", "file-clash"},
           {"roofline --method cg", "jacobi, rbgs or sor"},
           {"roofline --size 64,", "--size takes"},
           {"roofline --seconds 60.1", "bad-problem"},
           {"roofline --seconds 0", "bad-problem"}}) {
    const Reply reply = weft(line);
    EXPECT_EQ(reply.code, 2) << line;
    EXPECT_THAT(reply.err, says(message));
  }
}

TEST_F(Roofline, RunsEachSolverBesideItsPredictionAndDrawsBothPlots) {
  const Reply reply = weft(
      "roofline --size 32,8x8x8,32 --method jacobi --method sor --threads 1 --seconds 0.001 "
      "--plot roofs.svg --scaling threads.svg --json -");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.at("/roofline/points/7/method"), "sor");
  EXPECT_EQ(reply.number("/roofline/points/7/size/depth"), 8);
  EXPECT_GT(reply.number("/roofline/points/7/sweeps_per_second"), 0);
  const double fed = reply.number("/roofline/roofs/0/cache_bytes_per_second") / 3;
  const double peak = reply.number("/roofline/roofs/0/peak_flops_per_second");
  EXPECT_NEAR(reply.number("/roofline/points/0/predicted_sweeps_per_second"),
              std::min(fed, peak) / (8 * 32 * 32), 1);
  EXPECT_THAT(contents("roofs.svg"), says("flops a byte", "memory roof", "sor 8x8x8"));
  EXPECT_THAT(contents("threads.svg"), says("Threads", "sor, blocked", "32x32"));
}

TEST_F(Roofline, AllowsAMinuteForEachMeasurement) {
  const std::atomic<bool> stop = true;
  EXPECT_EQ(weft("roofline --size 32 --seconds 60", {.stop_request = &stop}).code, 130);
}

}  // namespace
}  // namespace weft::cli
