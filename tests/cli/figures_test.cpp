#include <array>
#include <cstdlib>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using Figures = InScratchFolder;
using testing::Not;
using testing::StartsWith;

const std::string curves = "sweep collective reduce --algorithm chain,tree --grid 2x1..8x1 ";

/// What one of Poppler's tools says.
std::string poppler(const std::string& line) {
  EXPECT_EQ(std::system((line + " > said").c_str()), 0) << line;  // NOLINT
  return contents("said");
}

std::uint32_t number_at(const std::string& png, std::size_t offset) {
  std::uint32_t number = 0;
  for (const char byte : png.substr(offset, 4))
    number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

/// The shape and the color of the marker before a name in the legend.
std::string marker_of(const std::string& name, const std::string& svg) {
  const std::size_t start = svg.rfind(" d=", svg.find('>' + name + '<'));
  return svg.substr(start, svg.find("/>", start) - start);
}

TEST_F(Figures, HaveTheFormatOfTheirExtension) {
  for (const std::string& line :
       {curves + "--plot-size 40mm --plot p",
        curves + "--winners algorithm --plot-size 40mm --plot p",
        std::string("collective reduce --grid 4x1 --plot-size 40mm --heat-map p"),
        std::string(
            "roofline --size 8x8 --threads 1 --seconds 0.001 --plot-size 40mm --scaling p")}) {
    for (const auto& [extension, start] : std::vector<std::array<std::string, 2>>{
             {".svg", "<svg"}, {".Pdf", "%PDF"}, {".png", "\x89PNG"}, {".drawing", "<svg"}}) {
      ASSERT_EQ(weft(line + extension).code, 0) << line;
      EXPECT_THAT(contents("p" + extension), StartsWith(start)) << line;
    }
  }
}

TEST_F(Figures, AsPdfHaveTheirSizeAndRealTextAndNoRaster) {
  const std::string line = curves + "--plot-size 3.3x2.4in --title Größe<b>&λ --plot ";
  ASSERT_EQ(weft(line + "p.pdf").code, 0);
  EXPECT_THAT(poppler("pdfinfo p.pdf"), says("237.6 x 172.8 pts"));
  EXPECT_THAT(poppler("pdftotext p.pdf -"), says("Größe<b>&λ", "lower bound"));
  EXPECT_THAT(poppler("pdfimages -list p.pdf"), Not(says(" image ")));
  EXPECT_THAT(poppler("pdfinfo p.pdf"), Not(says("CreationDate")));
}

TEST_F(Figures, AsPngHave600DotsAnInchAndSaySo) {
  ASSERT_EQ(weft(curves + "--plot-size 50.8x25.4mm --plot p.png").code, 0);
  const std::string png = contents("p.png");
  EXPECT_EQ(number_at(png, 16), 1200);
  EXPECT_EQ(number_at(png, 20), 600);
  EXPECT_EQ(number_at(png, png.find("pHYs") + 4), 23'622);  // In a metre.
}

TEST_F(Figures, KeepTheLookOfASeriesWhateverElseTheyShow) {
  const std::string line = "sweep collective reduce --grid 2x1,4x1 --plot p.svg --algorithm ";
  weft(line + "chain,tree,star");
  const std::string first = contents("p.svg");
  weft(line + "star,two-phase");
  EXPECT_EQ(marker_of("star", contents("p.svg")), marker_of("star", first));
  EXPECT_NE(marker_of("star", first), marker_of("chain", first));
  weft(line + "star,two-phase --style star=1");
  EXPECT_EQ(marker_of("star", contents("p.svg")), marker_of("chain", first));
}

TEST_F(Figures, ShareAnAxisOrFixItsRange) {
  const std::string line = curves + "--length 1,256 --plot p.svg ";
  weft(line + "--y-scale linear --y-range 0..");
  EXPECT_THAT(contents("p.svg"), testing::ContainsRegex(">0<.*>0<"));
  weft(line + "--y-scale linear --y-range 0.. --share-y");
  EXPECT_THAT(contents("p.svg"), Not(testing::ContainsRegex(">0<.*>0<")));
  weft(line + "--y-range 1..1e5 --x-range 3..8");
  EXPECT_THAT(contents("p.svg"), AllOf(says(">1<", ">100,000<", ">4×1<"), Not(says(">2×1<"))));
}

TEST_F(Figures, TakeTheUsersWordsOrNone) {
  ASSERT_EQ(
      weft_words({"sweep", "collective", "reduce", "--grid", "2x1,4x1", "--plot", "p.svg",
                  "--title", "", "--caption", "a, b", "--x-label", "PEs\x1b", "--y-label", "<t>"})
          .code,
      0);
  EXPECT_THAT(contents("p.svg"),
              AllOf(says(">a, b<", ">PEs␛<", ">&lt;t&gt;<"), Not(says("reduce"))));
}

TEST_F(Figures, GiveTimesByEachPointsClockAndLeaveTheRowsInCycles) {
  const std::string line = curves + "--machine wse2,wse3 --csv s.csv --json - ";
  const Reply cycles = weft(line);
  const std::string csv = contents("s.csv");
  const Reply timed = weft(line + "--resume --time-unit us --plot p.svg");
  EXPECT_EQ(timed.at("/sweep/time_unit"), "us");
  EXPECT_EQ(timed.at("/sweep/rows"), cycles.at("/sweep/rows"));
  EXPECT_EQ(contents("s.csv"), csv);
  EXPECT_NEAR(timed.number("/sweep/fits/0/slope") * 850, cycles.number("/sweep/fits/0/slope"),
              1e-9);
  EXPECT_NEAR(timed.number("/sweep/fits/3/slope") * 875, cycles.number("/sweep/fits/3/slope"),
              1e-9);
  EXPECT_THAT(contents("p.svg"), says("Time (µs)"));
}

TEST_F(Figures, TakeTheClockFromAnExperiment) {
  write("one.w", "sp x; x <- 1.0;");
  write("one.paint", "rect(0 0 1 1) : code('one)");
  write("a.toml", "format = 1\nlayout = 'one.paint'\nmachine = 'wse2'");
  write("b.toml", "format = 1\nlayout = 'one.paint'");
  const Reply reply = weft("sweep run a.toml,b.toml --winners program --time-unit us --json -");
  ASSERT_EQ(reply.code, 0) << reply.err;
  EXPECT_EQ(reply.at("/sweep/winners/0/winner"), "b.toml");
  EXPECT_DOUBLE_EQ(reply.number("/sweep/winners/0/runner_up_value"),
                   reply.number("/sweep/rows/0/cycles") / 850);
}

TEST_F(Figures, WarnOfTypeThatHadToShrink) {
  const std::string line =
      curves + "--length 1,2 --tune ramp.latency=2..5:1 --plot p.svg --plot-size ";
  EXPECT_THAT(weft(line + "60x40mm").err, says("warning[small-type]", "p.svg"));
  EXPECT_EQ(weft(line + "60mm").err, "");
}

TEST_F(Figures, RefuseBadInputBeforeAnythingRuns) {
  for (const auto& [options, message] : std::vector<std::array<std::string, 2>>{
           {"--plot p.eps", "`.svg`, `.pdf` or `.png`"},
           {"--title t", "--title does nothing without --plot"},
           {"--plot p.pdf --plot-size 85x60", "such as 85x60mm"},
           {"--plot p.pdf --plot-size 1x2x3in", "such as 85x60mm"},
           {"--plot p.pdf --plot-size 85x19mm", "from 20 mm"},
           {"--plot p.pdf --plot-size 201cm", "to 2 m"},
           {"--plot p.pdf --font-size 3", "from 4 to 100"},
           {"--plot p.pdf --y-range 5..5", "a rising range"},
           {"--plot p.pdf --y-range 5", "a rising range"},
           {"--plot p.pdf --y-range 0..inf", "a rising range"},
           {"--plot p.pdf --y-range 0..5 --y-scale log", "above 0"},
           {"--plot p.pdf --x algorithm --x-scale log", "whose values are names"},
           {"--plot p.pdf --style ring=1", "no column of the sweep has"},
           {"--plot p.pdf --style tree=73", "--style takes"},
           {"--time-unit hours", "cycles, ns, us, ms or s"},
           {"--time-unit us --y pes", "which `pes` is not"}}) {
    const Reply reply = weft(curves + "--csv s.csv " += options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says(message));
    EXPECT_FALSE(std::filesystem::exists("s.csv"));
  }
  EXPECT_THAT(weft("solve --title t").err, says("without --heat-map"));
  EXPECT_THAT(weft("roofline --title t").err, says("without --plot"));
}

TEST_F(Figures, NeverReplaceAnInput) {
  write("r.pdf", "a length=1\nb length=2");
  EXPECT_THAT(weft(curves + "--rows r.pdf --plot r.pdf").err, says("file-clash"));
  EXPECT_THAT(contents("r.pdf"), StartsWith("a length"));
}

}  // namespace
}  // namespace weft::cli
