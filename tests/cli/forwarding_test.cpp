// --every-cycle, and what -v says of fast-forwarding.
#include "cli/harness.hpp"

namespace weft::cli {
namespace {

using Forwarding = InScratchFolder;

TEST_F(Forwarding, ChangesNoSolversReportOrField) {
  for (const std::string variant :
       {"", "--kernel fast", "--method sor", "--check-every 4", "--allreduce auto"}) {
    const std::string solve =
        "solve --grid 6x5 --block 4 --tol2 0 --maxit 800 -v --json - " + variant;
    const Reply fast = weft(solve + " --out fast.npy");
    const Reply slow = weft(solve + " --out slow.npy --every-cycle");
    EXPECT_THAT(fast.err, says("by replaying a period of")) << variant;
    EXPECT_THAT(slow.err, says("skipped no cycles: fast-forwarding is switched off"));
    EXPECT_EQ(fast.at("/solve/matches_host"), "true") << variant;
    for (const char* part :
         {"/cycles", "/wavelet_hops", "/phases", "/usage", "/solve/sweeps", "/solve/residual"})
      EXPECT_EQ(fast.at(part), slow.at(part)) << variant << part;
    EXPECT_EQ(contents("fast.npy"), contents("slow.npy")) << variant;
  }
}

TEST_F(Forwarding, ChangesNoCollectivesReport) {
  for (const std::string variant :
       {"allreduce --algorithm auto", "reduce --algorithm two-phase", "broadcast"}) {
    const std::string collective =
        "collective " + variant + " --grid 60x120 --length 40 -v --json -";
    const Reply fast = weft(collective);
    const Reply slow = weft(collective + " --every-cycle");
    EXPECT_THAT(fast.err, says("tiles, which followed a row like their own")) << variant;
    EXPECT_EQ(fast.at("/collective/correct"), "true") << variant;
    for (const char* part : {"/cycles", "/wavelet_hops", "/phases", "/usage", "/counts"})
      EXPECT_EQ(fast.at(part), slow.at(part)) << variant << part;
  }
}

TEST_F(Forwarding, SaysThatAnObservedRunIsStepped) {
  EXPECT_THAT(weft("solve --profile -v").err, says("skipped no cycles: the run is observed"));
}

}  // namespace
}  // namespace weft::cli
