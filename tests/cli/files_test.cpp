// Nothing is lost: what commands do with the files that they are given.
#include "arrays/array_files.hpp"
#include "cli/harness.hpp"
#include "commands/compare/saved_run.hpp"
#include "commands/sweep/plan/plan.hpp"
#include "commands/sweep/saved/sweep_file.hpp"
#include "support/full_run.hpp"

namespace weft::cli {
namespace {

using namespace commands;

namespace fs = std::filesystem;

class Files : public InScratchFolder {
 protected:
  Files() {
    // It never ends, so a test that does has been refused before the run.
    write("spin.w", "xp x, y; main { while (x >= 0) y = 1; }");
    write("spin.paint", "code(tile() 'spin [])");
  }
};

TEST_F(Files, ThatCannotBeWrittenAreFoundBeforeTheRun) {
  fs::create_directory("folder");
  for (const std::string start :
       {"run spin.paint --get x=", "run spin.paint --json ", "run spin.paint --html ",
        "run spin.paint --trace ", "solve --tol2 -1 --maxit 4e9 --out ",
        "host --tol2 -1 --maxit 4e9 --out ", "roofline --seconds 60 --plot "}) {
    for (const std::string file : {"no/such/file", "folder", "spin.w/file"}) {
      const Reply reply = weft(start + file);
      EXPECT_EQ(reply.code, 2) << start << file;
      EXPECT_THAT(reply.err, says("error[cannot-write]", file));
    }
  }
  EXPECT_THAT(weft("run spin.paint --get x=-").err, says("error[bad-option]", "a file's name"));
  EXPECT_THAT(weft("run spin.paint --json --strict").err, says("error[bad-option]", "--strict"));
}

TEST_F(Files, OnAFullDiskAreReportedBesideTheResult) {
  for (const std::string option : {"--out", "--json", "--html"}) {
    const Reply reply = weft("solve " + option + " /dev/full");
    EXPECT_EQ(reply.code, 2);
    EXPECT_THAT(reply.err, says("error[cannot-write]", "No space left"));
    EXPECT_THAT(reply.out, says("8, converged"));
  }
  EXPECT_EQ(weft("solve --out /dev/full --json -").at("/status"), "invalid");
}

TEST_F(Files, AreNotGivenAPictureOfAnotherKindThanTheirName) {
  EXPECT_THAT(weft("check tutorial --routes r.JPG").err, says("error[bad-option]", "`.svg`"));
  EXPECT_FALSE(fs::exists("r.JPG"));
  EXPECT_EQ(weft("check tutorial --routes r.PNG").code, 0);
  EXPECT_THAT(contents("r.PNG"), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(weft("check tutorial --routes r.svg").code, 0);
}

TEST_F(Files, AreRefusedBeforeTheRunUnderTheNameOfAnotherFormat) {
  const auto expect_refused = [](const std::string& start, const std::string& file) {
    EXPECT_THAT(weft(start + file).err, says("error[bad-option]", "would not hold"))
        << start << file;
    EXPECT_FALSE(fs::exists(file));
  };
  for (const char* file :
       {"u.png", "u.JPG", "u.svg", "u.json", "u.xlsx", "u.npz", "u.h5", "u.mat", "u.csv.gz"}) {
    expect_refused("solve --tol2 -1 --maxit 4e9 --out ", file);
    expect_refused("run spin.paint --get x=", file);
  }
  for (const char* start : {"run spin.paint --json ", "run spin.paint --html ",
                            "run spin.paint --trace ", "sweep run spin.paint --csv "}) {
    for (const char* file : {"r.png", "r.svg", "r.xlsx"}) expect_refused(start, file);
  }
  write("e.toml", "format = 1\nlayout = 'spin.paint'\noutputs.x = 'x.png'");
  EXPECT_THAT(weft("run e.toml").err, says("e.toml:3:", "would not hold"));
  for (const std::string file : {"u.bin", "u.raw", "u.dat", "u", "u.0.5"}) {
    EXPECT_EQ(weft("host --size 2x2 --out " + file).code, 0);
    EXPECT_EQ(contents(file).size(), 4 * sizeof(float));
  }
}

TEST_F(Files, ThatASweepReadsAreNotReplacedByItsReport) {
  for (const std::string option : {"--rows r", "--u0 0,r"}) {
    write("r", "precious");
    EXPECT_THAT(weft("sweep solve --json r " + option).err, says("error[file-clash]"));
    EXPECT_EQ(contents("r"), "precious");
  }
}

TEST_F(Files, OfRowsReportsAndSweepsAreReadUpToTheirLimits) {
  SKIP_UNLESS_FULL_RUN();
  const auto expect_limit = [](const std::string& file, std::size_t limit,
                               const std::string& line) {
    std::string padded = contents(file);
    padded.resize(limit, ' ');
    write(file, padded);
    EXPECT_EQ(weft(line).code, 0) << line;
    write(file, padded + ' ');
    EXPECT_THAT(weft(line).err, says("error[", "too-large]")) << line;
  };
  const std::string sweep = "sweep collective reduce --rows rows.txt --csv sweep.csv";
  write("rows.txt", "short length=1\n");
  ASSERT_EQ(weft(sweep).code, 0);
  ASSERT_EQ(weft("solve --json run.json").code, 0);
  expect_limit("sweep.csv", max_sweep_file_bytes, sweep + " --resume");
  expect_limit("rows.txt", max_rows_file_bytes, sweep);
  expect_limit("run.json", max_report_bytes, "compare run.json run.json");
}

TEST_F(Files, AreWrittenAllOrNone) {
  write("u.bin", "precious");
  EXPECT_EQ(weft("run tutorial --get grid.u=u.bin --get grid.f=/dev/full").code, 2);
  EXPECT_EQ(contents("u.bin"), "precious");
}

TEST_F(Files, NamedForTwoOutputsAreRefusedBeforeTheRun) {
  write("same", "precious");
  fs::create_symlink("same", "link");
  for (const std::string options :
       {"--get x=same --get y=./same", "--get x=same --json link", "--html same --trace same",
        "--get x=same --html same", "--trace same --json same", "--get x=new --get y=new"}) {
    const Reply reply = weft("run spin.paint " + options);
    EXPECT_EQ(reply.code, 2) << options;
    EXPECT_THAT(reply.err, says("error[file-clash]", "named for both"));
  }
  EXPECT_EQ(contents("same"), "precious");
  EXPECT_FALSE(fs::exists("new"));
  EXPECT_EQ(weft("solve --out /dev/null --json /dev/null").code, 0);
}

TEST_F(Files, ThatAreReadAreNotReplacedByAnotherKind) {
  write("u.csv", "1,2,3\n4,5,6\n7,8,9\n");
  write("x.csv", "1\n");
  write("e.toml", "format = 1\nlayout = 'spin.paint'\ninputs.x = 'x.csv'");
  ASSERT_EQ(weft("solve --json a.json").code, 0);
  for (const auto& [line, file] : std::vector<std::array<std::string, 2>>{
           {"solve --u0 u.csv --json u.csv", "u.csv"},
           {"host --f u.csv --json ./u.csv", "u.csv"},
           {"solve --u0 u.csv --html u.csv", "u.csv"},
           {"run spin.paint --set x=x.csv --json x.csv", "x.csv"},
           {"run e.toml --trace x.csv", "x.csv"},
           {"run spin.paint --get x=spin.w", "spin.w"},
           {"check spin.paint --routes spin.paint", "spin.paint"},
           {"run --json spin.paint", "spin.paint"},
           {"compare a.json a.json --json a.json", "a.json"},
           {"compare --json a.json b.json", "a.json"}}) {
    const std::string before = contents(file);
    const Reply reply = weft(line);
    EXPECT_EQ(reply.code, 2) << line;
    EXPECT_THAT(reply.err, says("error[file-clash]", file)) << line;
    EXPECT_EQ(contents(file), before) << line;
  }
}

TEST_F(Files, OfDataLetOneRunGoOnFromTheLast) {
  ASSERT_EQ(weft("solve --u0 0 --maxit 4 --out whole.npy").code, 0);
  ASSERT_EQ(weft("solve --u0 0 --maxit 2 --out u.npy").code, 0);
  ASSERT_EQ(weft("solve --u0 u.npy --maxit 2 --out u.npy").code, 0);
  EXPECT_EQ(contents("u.npy"), contents("whole.npy"));

  write("x.csv", "-3\n");
  ASSERT_EQ(weft("run spin.paint --set x=x.csv --get y=x.csv").code, 0);
  EXPECT_EQ(contents("x.csv"), "0\n");
}

TEST_F(Files, MayHaveSpacesAccentsAndOddBytesInTheirNames) {
  for (const std::string folder : {"mes données = 1", "caf\xe9 \"\x01\\"}) {
    write_variant(folder + "/Mine.W", "kernels/jacobi.w", "\"update\"", "\"relax\"");
    write(folder + "/u 0.csv", "1,2,3\n4,5,6\n7,8,9\n");
    const Reply solved = weft_words({"solve", "--kernel", folder + "/Mine.W", "--u0",
                                     folder + "/u 0.csv", "--out", folder + "/ü.npy", "--json=-"});
    ASSERT_EQ(solved.code, 0) << solved.err;
    EXPECT_EQ(solved.at("/phases/1/name"), "relax");
    EXPECT_EQ(read_array(folder + "/ü.npy").shape, (Shape{3, 3}));

    write(folder + "/say.w", "sp x; main { print(\"é\\\\\t\", x); }");
    write(folder + "/é.paint", "code(tile() 'say [])");
    const Reply said = weft_words({"run", folder + "/é.paint", "--set=x=nan", "--json=-"});
    EXPECT_THAT(said.at("/prints/0/text"), says("é", "nan"));
    EXPECT_EQ(weft_words({"run", folder + "/none.paint", "--json=-"}).at("/status"), "invalid");
  }
}

TEST_F(Files, AreNotTakenForBundledExamplesInSilence) {
  ASSERT_EQ(weft("init starter").code, 0);
  EXPECT_EQ(weft("run starter").err, "");
  write("starter/starter.w", "main {}");
  EXPECT_THAT(weft("run starter").err, says("warning[bundled-namesake]", "starter/starter.toml"));
  EXPECT_THAT(weft("run spin").err, says("error[unknown-program]", "`spin.paint`?"));
  EXPECT_THAT(weft("spin.paint").err, says("`weft run spin.paint`?"));
  fs::create_directory("lab");
  EXPECT_THAT(weft("run lab").err, says("error[unknown-program]", "is a folder"));
}

}  // namespace
}  // namespace weft::cli
