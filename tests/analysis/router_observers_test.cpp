// What observers make of cables, filters, packets, teardown and routes that a kernel rewrites.
#include "observed.hpp"
#include "support/assembly.hpp"
#include "support/plain_stepper.hpp"
#include "support/toolchain.hpp"

namespace weft::analysis {
namespace {

using testing::ElementsAre;
using testing::Pair;

const std::string dawdle = "[[scalar]] ∀i in [0, 50) x += 1;";

/// A row of PEs that run one kernel, in which `me` is the column.
Image row(const std::string& layout, const std::string& body) {
  return test::build({.layout = layout,
                      .files = {{"main.w",
                                 "import id_registers, router_registers; u32 socket s [[id=0]]; "
                                 "u32 x; xp const me = column_id[0];\n" +
                                     body}}});
}

/// Color 4 goes from the first of two PEs to the second.
Image pair_of_pes(const std::string& body) {
  return row(
      "let c = color(4) code(union(paint(tile() c [C>R]) paint(tile(1 0) c [L>C])) 'main [s:c])",
      body);
}

Observed checked(const Image& image, const weft::Setup& setup = {}) {
  Observed run = observe(image, {setup});
  EXPECT_EQ(run.outcome.ending, engine::Ending::finished);
  EXPECT_EQ(run.path.cycles(), run.outcome.cycles);
  check_profile(run);
  check_intervals(run.timeline);
  return run;
}

std::vector<StepKind> kinds_of(const CriticalPath& path) {
  std::vector<StepKind> kinds;
  for (const PathStep& step : path.steps) kinds.push_back(step.key.kind);
  return kinds;
}

TEST(VectorOperations, LeaveNoGapInThePathTheProfileOrTheTimeline) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    const Image image = test::random_operations(seed, 2);
    const Observed run = observe(image);
    EXPECT_EQ(test::differences(image, run.outcome, engine::run(image, {})), "");
    EXPECT_EQ(run.path.cycles(), run.outcome.cycles);
    check_profile(run);
    check_intervals(run.timeline);
  }
}

TEST(Cable, CarriesThePathAndTheFlowOfItsWavelet) {
  const Image image =
      row("let c = color(4) let d = color(6) union(code(paint(tile() d [L>C]) 'main [s:d]) "
          "code(paint(tile(1 0) c [C>R]) 'main [s:c]))",
          "if (me == 1) s[] <- 1; else x = s[];");
  const Observed run =
      checked(image, {.cables = {{{{1, 0}, Port::right, Color{4}}, {{0, 0}, Port::left, Color{6}}}},
                      .cable_cycles = 30});
  using enum StepKind;
  EXPECT_THAT(kinds_of(run.path), ElementsAre(code, ramp, cable, ramp, code));
  EXPECT_EQ(by_kind(run.path.steps)[cable], 30);

  const std::vector<Event> flows = flows_of(run.timeline);
  ASSERT_EQ(flows.size(), 1);
  EXPECT_EQ(flows[0].origin.track.pe, (Coord{1, 0}));
  EXPECT_EQ(run.timeline.color_names[flows[0].what], "d");
  ASSERT_EQ(run.profile.links.size(), 1);
  EXPECT_EQ(run.profile.links[0].to, (Coord{0, 0}));
}

TEST(Filter, LetsOnlyTheFlowsOfWhatItKeepsThrough) {
  const Observed run = checked(
      pair_of_pes("filter f[counter] = {.limit = 1, .maxpass = 0, .socket = s};\n"
                  "if (me == 0) { s[] <- 1; s[] <- 2; s[] <- 3; } else { x = s[]; x = s[]; }"));
  const std::vector<Event> flows = flows_of(run.timeline);
  ASSERT_EQ(flows.size(), 2);
  const Sending& first = flows[0].origin;
  EXPECT_EQ(flows[1].origin.start - first.start, 2 * (first.end - first.start));
}

TEST(Rewrite, OfARouteLiesOnThePathOfTheWaveletThatItLetGo) {
  const Observed run = checked(
      row("let c = color(4) code(union(paint(tile() c [C>R]) tile(1 0) paint(tile(2 0) c [L>C])) "
          "'main [s:c])",
          "if (me == 0) s[] <- 1;\nif (me == 2) x = s[];\nif (me == 1) { " + dawdle +
              "\nroute_of[4] = FROM_L | TO_R; }"));
  using enum StepKind;
  ASSERT_THAT(kinds_of(run.path), ElementsAre(code, rewrite, hop, ramp, code));
  EXPECT_EQ(run.path.steps[1].pe, (Coord{1, 0}));
  EXPECT_EQ(to_string(run.path.lines[run.path.steps[1].key.first_line]), "main.w:5");
}

TEST(Teardown, LeadsFromItsSenderIntoTheHandler) {
  const Observed run = checked(pair_of_pes("if (me == 0) { " + dawdle +
                                           " s[] <- control(TEARDOWN); }\n"
                                           "#pragma teardown on\n{ if (me == 1) " +
                                           dawdle + " }"));
  using enum StepKind;
  EXPECT_THAT(kinds_of(run.path), ElementsAre(code, ramp, hop, notice, code));
  EXPECT_THAT(run.timeline.handlers, ElementsAre(Track{{0, 0}, 1}, Track{{1, 0}, 1}));

  std::vector<Track> started;
  for (const Event& event : run.timeline.events) {
    if (event.kind != Event::Kind::teardown) continue;
    EXPECT_EQ(event.origin.track, (Track{{0, 0}, 0}));
    EXPECT_EQ(event.what, 4);
    started.push_back(event.track);
  }
  EXPECT_THAT(started, testing::ElementsAreArray(run.timeline.handlers));
  EXPECT_EQ(run.profile.queues.back().site.kind, BufferState::Kind::notices);
  EXPECT_EQ(run.profile.queues.back().color, "c");
}

TEST(Task, GetsTheFlowOfTheWaveletThatStartedIt) {
  const Image image =
      pair_of_pes("if (me == 0) { " + dawdle +
                  " s[] <- 1; } else forever dispatch(s) { wavelet(u32 w) x = w; }");
  ASSERT_EQ(image.kernels.front().tasks.size(), 1);
  const Observed run = checked(image);
  using enum StepKind;
  EXPECT_THAT(kinds_of(run.path), ElementsAre(code, ramp, hop, ramp, code));
  EXPECT_EQ(flows_of(run.timeline).size(), 1);
}

TEST(Packet, ThatHeldAnOutputLiesOnThePathOfTheNext) {
  // The packet that waits goes one PE further than the other, so its arrival ends the run.
  const Observed run =
      checked(row("let net = bank(0) let all = rect(0 0 4 1) all : mp(net) "
                  "all : code('main [s:color(net)])",
                  "if (me == 0) { s[] <- (u32)2 << 20 | 1; " + dawdle + dawdle + " s[] <- 7; }\n" +
                      "if (me == 1) { " + dawdle + " s[] <- (u32)3 << 20; }"));
  EXPECT_EQ(run.path.steps.front().pe, (Coord{0, 0}));
  EXPECT_EQ(by_kind(run.path.steps)[StepKind::packet], 1);
}

TEST(RecoloredQueue, GoesByTheColorsThatItsWaveletsHad) {
  const Observed run = checked(row("let c = color(4) code(paint(tile() c [C>C]) 'main [s:c])",
                                   "s[] <- 1; x = s[];\n"
                                   "route_of[9] = FROM_C | TO_C; receive_on(0, 9); send_on(0, 9);\n"
                                   "s[] <- 2; x = s[];"));
  std::vector<std::string> received;
  for (const Event& flow : flows_of(run.timeline))
    received.push_back(run.timeline.color_names[flow.what]);
  EXPECT_THAT(received, ElementsAre("c", "9"));

  std::vector<std::pair<std::string, std::string>> queues;
  for (const QueueLoad& queue : run.profile.queues) queues.emplace_back(queue.socket, queue.color);
  EXPECT_THAT(queues,
              testing::UnorderedElementsAre(Pair("s", "c, 9"), Pair("", "c"), Pair("", "9")));
}

}  // namespace
}  // namespace weft::analysis
