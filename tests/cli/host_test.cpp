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

TEST_F(Host, RefusesBadInput) {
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
