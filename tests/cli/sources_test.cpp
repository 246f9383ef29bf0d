#include "sources/sources.hpp"
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class SourcesOfAProgram : public InScratchFolder {
 protected:
  static void copy(const std::string& file, std::string_view bundled, std::string_view more = "") {
    write(file, bundled_source(bundled)->text + std::string(more));
  }

  SourcesOfAProgram() { write("lab/mine.paint", "include \"jacobi.paint\""); }

  const std::string check = "check lab/mine.paint W=2 H=2 B=4";
};

TEST_F(SourcesOfAProgram, AreEachListedOnceByVerbose) {
  const std::string log = weft(check + " -v").err;
  EXPECT_THAT(log, says("opened lab/mine.paint", "opened weft:kernels/halo.w"));
  EXPECT_EQ(log.find("opened weft:layouts/hop.paint"), log.rfind("opened weft:layouts/hop.paint"));
}

TEST_F(SourcesOfAProgram, WarnOfAnEditedCopyUntilItIsUsed) {
  copy("lab/halo.w", "kernels/halo.w", "// Edited.\n");
  const Reply reply = weft(check + " -q --json -");
  EXPECT_EQ(reply.code, 0);
  EXPECT_THAT(reply.out, says("copy-passed-over", "`weft:kernels/halo.w`", "`lab/halo.w`",
                              "`weft:kernels/jacobi.w`, `weft:layouts/jacobi.paint`"));
  copy("lab/jacobi.w", "kernels/jacobi.w");
  copy("lab/jacobi.paint", "layouts/jacobi.paint");
  const std::string log = weft(check + " -v").err;
  EXPECT_THAT(log, HasSubstr("opened lab/halo.w"));
  EXPECT_THAT(log, testing::Not(HasSubstr("copy-passed-over")));
}

TEST_F(SourcesOfAProgram, WarnOfACopyInAFolderThatIsSearchedOrWorkedIn) {
  copy("extra/hop.paint", "layouts/hop.paint", "(* Edited. *)\n");
  EXPECT_THAT(weft(check + " -I extra").err, says("copy-passed-over", "extra/hop.paint"));
  copy("halo.w", "kernels/halo.w", "// Edited.\n");
  EXPECT_THAT(weft("solve --maxit 1").err, says("copy-passed-over", "`halo.w`"));
}

TEST_F(SourcesOfAProgram, IgnoreAnUnchangedCopyAndAMereNamesake) {
  copy("lab/halo.w", "kernels/halo.w");
  write("lab/hop.paint", "tile()");
  write("lab/solver_state.w", std::string(100, '\0'));
  EXPECT_THAT(weft(check).err, testing::Not(HasSubstr("copy-passed-over")));
}

using LayoutPrints = InScratchFolder;

TEST_F(LayoutPrints, ComeFirstInEveryReport) {
  write("p.paint", "for i in [0, 2) print(\"pass\" i)  tile()");
  for (const std::string command : {"run", "check"}) {
    const Reply reply = weft(command + " p.paint");
    EXPECT_THAT(reply.out, StartsWith("[layout] pass 0\n[layout] pass 1\n\n"));
    EXPECT_THAT(reply.err, IsEmpty());
    EXPECT_EQ(weft(command + " p.paint --json -").at("/layout_prints/1"), "pass 1");
  }
}

TEST_F(LayoutPrints, AreLimitedAndOutliveAnError) {
  write("many.paint", "for i in [0, 1002) print(i)  tile()");
  EXPECT_THAT(weft("check many.paint").out, HasSubstr("999\n[layout] 2 more prints left out"));
  write("fails.paint", "print(\"width\" 0)  rect(0 0 0 1)");
  EXPECT_THAT(weft("check fails.paint").err, says("[empty-layout]", "printed: width 0"));
}

}  // namespace
}  // namespace weft::cli
