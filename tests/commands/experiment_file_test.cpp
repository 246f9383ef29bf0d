#include "commands/run/experiment.hpp"

#include <gmock/gmock.h>

#include "commands/shared/data.hpp"
#include "sources/sources.hpp"

namespace weft::commands {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;
using Path = std::filesystem::path;

const std::string heading = "format = 1\nlayout = 'a.paint'\n";

Experiment read(const std::string& text) {
  return read_experiment(make_source("lab/e.toml", text));
}

TEST(ExperimentFile, ReadsEveryKeyWithPathsFromItsOwnFolder) {
  const Experiment experiment = read(heading + R"(
    machine = "small.toml"
    include = ["lib"]
    strict = true
    max_cycles = 99
    expect_status = "cycle-limit"
    parameters = { W = 3, SCALE = 2.0, KIND = "tree" }
    tunings.ramp.latency = 3
    [inputs]
    g.z = [[1, 2.5], [3, 4]]
    "g.a" = { field = "a.npy" }
    [outputs]
    g.u = { field = "u.npy", block_columns = 4, block_rows = 2 }
    [streams]
    in.feed = "feed.bin"
    out."drain@0,1" = "drain.bin"
    [expect]
    g.value = { value = 7, tolerance = 0.5 })");
  const CompileOptions& compile = experiment.settings.compile;
  const RunOptions& run = experiment.settings.run;
  EXPECT_EQ(compile.machine, "lab/small.toml");
  EXPECT_THAT(compile.folders, ElementsAre("lab/lib"));
  EXPECT_THAT(compile.parameters,
              ElementsAre(Pair("KIND", "tree"), Pair("SCALE", "2.0"), Pair("W", "3")));
  EXPECT_THAT(compile.tunings, ElementsAre("ramp.latency=3"));
  EXPECT_TRUE(run.strict);
  EXPECT_EQ(run.max_cycles, 99);
  EXPECT_EQ(experiment.expected_status, Status::cycle_limit);

  ASSERT_EQ(experiment.inputs.size(), 3);
  EXPECT_EQ(experiment.inputs[0].target.name, "g.z");
  EXPECT_EQ(std::get<Array>(experiment.inputs[0].data).shape, (Shape{2, 2}));
  EXPECT_THAT(std::get<Array>(experiment.inputs[0].data).values<double>(),
              ElementsAre(1, 2.5, 3, 4));
  EXPECT_EQ(experiment.inputs[1].target.kind, Target::Kind::field);
  EXPECT_EQ(std::get<Path>(experiment.inputs[2].data), "lab/feed.bin");
  ASSERT_EQ(experiment.outputs.size(), 2);
  EXPECT_EQ(experiment.outputs[0].block.columns, 4);
  EXPECT_EQ(experiment.outputs[1].target.name, "drain@0,1");
  EXPECT_EQ(experiment.expectations.at(0).target.name, "g.value");
  EXPECT_EQ(experiment.expectations.at(0).tolerance, 0.5);
}

TEST(ExperimentFile, IsTheSameHoweverItWasSaved) {
  const std::string clean = "format = 1\nlayout = \"é a.paint\"\nmax_cycles = 1e6\ninputs.x = -2\n";
  std::string utf16 = "\xff\xfe";
  for (const char16_t unit : std::u16string_view(
           u"format = 1\r\nlayout = 'é a.paint'\r\nmax_cycles = 1_000_000\r\ninputs.x = -2")) {
    utf16 += {static_cast<char>(unit & 0xff), static_cast<char>(unit >> 8)};
  }
  for (const std::string& saved : std::vector<std::string>{
           clean, "\xef\xbb\xbf" + clean, utf16,
           "\tformat\t=\t1\r\tlayout='é a.paint'\rmax_cycles=1000000\r[inputs]\r\"x\"=-2",
           "format\u00a0=\u00a01\nlayout = “é a.paint”\nmax_cycles = 1e6\ninputs.‘x’ = −2"}) {
    const Experiment experiment = read(saved);
    EXPECT_EQ(experiment.layout, "é a.paint");
    EXPECT_EQ(experiment.settings.run.max_cycles, 1'000'000);
    EXPECT_EQ(experiment.inputs.at(0).target.name, "x");
    EXPECT_EQ(std::get<Array>(experiment.inputs.at(0).data).at(0), -2);
  }
}

TEST(ExperimentFile, TellsASymbolsDetailsFromSymbolsOfTheSameNames) {
  const Experiment experiment = read(heading + R"(
    inputs.g.value = 1
    inputs.g.tolerance = 2
    [outputs.g.u]
    field = "u.npy"
    block_columns = 4
    block_rows = 2
    [streams.expect.drain]
    value = [1, 2])");
  EXPECT_EQ(experiment.inputs.at(1).target.name, "g.tolerance");
  EXPECT_EQ(experiment.outputs.at(0).target.name, "g.u");
  EXPECT_EQ(experiment.outputs.at(0).block.rows, 2);
  EXPECT_EQ(experiment.expectations.at(0).target.name, "drain");
}

TEST(ExperimentFile, NamesEachMistakeAtItsLine) {
  const std::vector<std::array<std::string, 3>> cases{
      {"layout = 'a.paint'", "experiment-format", "format = 1"},
      {"format = 2", "e.toml:1:10: error[experiment-format]", "reads format 1"},
      {"format = 1", "experiment-key", "`layout` is missing"},
      {heading + "[paramters]", "e.toml:3:2: error[experiment-key]", "`parameters`?"},
      {heading + "[expect]\nx = { value = 1, tolerence = 1 }", "e.toml:4:", "`tolerance`?"},
      {heading + "[expect]\nx = { value = 1, tolerance = -1 }", "experiment-value", "0 or more"},
      {heading + "[inputs]\nx = [[1, 2], [3]]", "e.toml:4:14", "2 items"},
      {heading + "[inputs]\nx = true", "experiment-value", "a number"},
      {heading + "inputs = 3", "experiment-value", "a table"},
      {heading + "max_cycles = 0", "experiment-value", "above 0"},
      {heading + "max_cycles = 1.5", "experiment-value", "a whole number"},
      {heading + "max_cycles = 1e300", "experiment-value", "a whole number"},
      {heading + "expect_status = 'done'", "experiment-value", "deadlock"},
  };
  for (const auto& mistake : cases) {
    EXPECT_THAT([&] { read(mistake[0]); },
                ThrowsMessage<Error>(AllOf(HasSubstr(mistake[1]), HasSubstr(mistake[2]))));
  }
}

TEST(Comparison, AllowsAShareOfTheLargestExpectedValueAndNoMore) {
  const Array expected = Array::of(std::vector{0.0, -8.0}, {2});
  const Array actual = Array::of(std::vector{0.0, -8.0, 1.0, -8.0}, {2, 2});
  EXPECT_EQ(difference(actual, expected, 0.125), std::nullopt);
  EXPECT_EQ(difference(actual, expected, 0.124), "[1][0] is 1, not 0 (1 of 4 values differ)");
}

TEST(Comparison, NeverTakesANanForANumber) {
  const Array nan = Array::of(std::vector{std::nan("")}, {});
  EXPECT_NE(difference(nan, Array::of(std::vector{1.0}, {}), 1e9), std::nullopt);
  EXPECT_EQ(difference(nan, nan, 0), std::nullopt);
}

}  // namespace
}  // namespace weft::commands
