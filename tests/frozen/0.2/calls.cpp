// The C++ calls that release 0.2 added.
#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace {

TEST(Release02, RunsLenientlyOverACable) {
  weft::Simulation simulation(
      weft::Program::from_file("tests/frozen/0.2/programs/loop.paint", {.lenient = true}));
  simulation.link("east@0,0,R", "back@0,0");
  const weft::Result result = simulation.run({.link_cycles = 500, .every_cycle = true});
  EXPECT_GT(result.cycles(), 500);
  EXPECT_EQ(result.get("got").values<std::int16_t>(), std::vector<std::int16_t>{41});
}

}  // namespace
