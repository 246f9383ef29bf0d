// What Perfetto needs of a trace in order to draw it rightly.
#include <map>
#include <nlohmann/json.hpp>

#include "cli/harness.hpp"

namespace weft::cli {
namespace {

class Tracing : public InScratchFolder {
 protected:
  using Event = nlohmann::json;

  static Event events_of(const std::string& line) {
    EXPECT_EQ(weft(line + " --trace t.json").code, 0);
    return Event::parse(contents("t.json")).at("traceEvents");
  }

  /// Perfetto ties each end of an arrow to the innermost slice around it.
  static Event slice_around(const Event& events, const Event& end) {
    Event innermost;
    for (const Event& slice : events) {
      if (slice["ph"] != "X" || slice["tid"] != end["tid"]) continue;
      if (slice["ts"] > end["ts"] || end["ts"] > end_of(slice)) continue;
      if (innermost.is_null() || slice["dur"] <= innermost["dur"]) innermost = slice;
    }
    return innermost;
  }

  static int end_of(const Event& slice) {
    return slice.at("ts").get<int>() + slice.at("dur").get<int>();
  }
};

TEST_F(Tracing, LeadsEachArrowForwardBetweenSlicesThatCountItsWavelets) {
  for (const std::string operation : {"broadcast", "reduce"}) {
    const Event events =
        events_of("collective " + operation + " --algorithm chain --grid 3x1 --length 20");
    std::map<int, Event> senders;
    int received = 0;
    for (const Event& event : events) {
      if (event["ph"] == "s") senders[event["id"]] = slice_around(events, event);
      if (event["ph"] == "f") {
        const Event& from = senders.at(event["id"]);
        const Event to = slice_around(events, event);
        EXPECT_LT(end_of(from), to.at("ts").get<int>());
        EXPECT_THAT(from.at("name").get<std::string>(), testing::ContainsRegex("send [1-9]"));
        EXPECT_THAT(to.at("name").get<std::string>(), testing::ContainsRegex("receive [1-9]"));
      }
      if (event.value("cat", "") == "turn")
        received += event["args"]["wavelets received"].get<int>();
    }
    EXPECT_EQ(received, 2 * 20) << operation;
  }
}

TEST_F(Tracing, ListsPesByRowAndColumnInOneProcess) {
  write("grid.paint",
        "union(code(rect(0 1 2 1) 'quick) code(tile(10 0) 'quick) code(tile(2 0) 'quick))");
  write("quick.w", "sp x; main { x = 1; }");
  std::map<int, std::string> tracks;
  for (const Event& event : events_of("run grid.paint")) {
    EXPECT_EQ(event["pid"], 1);
    if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
  }
  EXPECT_EQ(tracks, (std::map<int, std::string>{{1, "what is traced"},
                                                {2, "PE (2, 0) [main]"},
                                                {3, "PE (10, 0) [main]"},
                                                {4, "PE (0, 1) [main]"},
                                                {5, "PE (1, 1) [main]"}}));
}

}  // namespace
}  // namespace weft::cli
