#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "engine/sampling.hpp"
#include "observed.hpp"
#include "support/full_run.hpp"
#include "support/plain_stepper.hpp"
#include "support/random_program.hpp"
#include "support/thread_ranks.hpp"

namespace weft::analysis {
namespace {

using testing::ElementsAre;
using testing::Pair;
/// Two PEs with two routers between them, and the colors `a` and `b` from one to the other.
Image link(const std::string& sender, const std::string& receiver,
           const std::vector<std::string>& tunings = {}) {
  const std::string head = "sp socket a, b; sp v[200], x;\n";
  return test::build({.layout = R"(let a = color() let b = color()
        let from = tile() let way = rect(1 0 2 1) let to = tile(3 0)
        from : paint(a [C>R]) from : paint(b [C>R]) way : paint(a [L>R]) way : paint(b [L>R])
        to : paint(a [L>C]) to : paint(b [L>C])
        union(code(from 'from [a:a b:b]) way code(to 'to [a:a b:b])))",
                      .files = {{"from.w", head + "main { " + sender + " }"},
                                {"to.w", head + "main { " + receiver + " }"}},
                      .tunings = tunings});
}

/// A single transfer takes 5 cycles in all, and its wavelet 2 + 3 + 2 more to cross a `link`.
const std::vector<std::string> slow_transfers{"scalar.transfer=5",
                                              "compiler.transfer_set_up=0",
                                              "compiler.descriptor_load=0",
                                              "scalar.resume=0",
                                              "ramp.latency=2",
                                              "fabric.hop_cycles=1"};

const std::string slow_loop = "[[scalar]] ∀i in [0, 100) x += 1;";

Split line_of(const Profile& profile, const std::string& place) {
  for (const auto& [line, cycles] : profile.lines) {
    if (to_string(line) == place) return cycles;
  }
  return {};
}

TEST(Observers, AccountForEveryCycleOfRandomProgramsAndChangeNothing) {
  std::set<engine::Ending> endings;
  std::set<StepKind> kinds;
  for (unsigned seed = 1; seed <= (is_full_run() ? 1500 : 150); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const test::Sources sources = test::random_program(seed);
    const Image image = test::build(sources);
    const engine::Options options{.threads = 1,
                                  .max_cycles = seed % 5 == 0 ? 380 + seed % 500 : 100'000};
    const Observed run = observe(image, {sources.setup, options});
    ASSERT_EQ(test::differences(image, run.outcome, engine::run(image, sources.setup, options)),
              "");
    ASSERT_EQ(run.path.cycles(), run.outcome.cycles);
    check_profile(run);
    check_intervals(run.timeline);
    ASSERT_FALSE(HasFailure());
    endings.insert(run.outcome.ending);
    for (const auto& [kind, cycles] : by_kind(run.path.steps)) kinds.insert(kind);
  }
  EXPECT_EQ(endings.size(), 4) << "deadlocks, faults and cycle limits must be among them too";
  EXPECT_THAT(kinds, testing::IsSupersetOf({StepKind::room, StepKind::queue, StepKind::turning,
                                            StepKind::cable, StepKind::rewrite}));
}

TEST(Observers, SeeTheSameOnAnyThreadsAndRanks) {
  std::set<StepKind> kinds;
  for (unsigned seed = 1; seed <= 20 || !kinds.contains(StepKind::cable); ++seed) {
    ASSERT_LE(seed, 150) << "a cable must be on some critical path";
    const test::Sources sources = test::random_program(seed);
    const Image image = test::build(sources);
    const Observed alone = observe(image, {sources.setup, {.threads = 1}});
    test::on_ranks(2, [&](engine::Ranks& ranks) {
      const Observed run =
          observe(image, {sources.setup, {.threads = 3, .ranks = &ranks, .grain = 1}});
      EXPECT_EQ(run.timeline.events, alone.timeline.events) << "seed " << seed;
      EXPECT_EQ(outline(run.path.steps), outline(alone.path.steps)) << "seed " << seed;
    });
    for (const auto& [kind, cycles] : by_kind(alone.path.steps)) kinds.insert(kind);
  }
}

TEST(Profile, SplitsAThreadsWaitByWhatItLacks) {
  std::vector<std::string> tunings = slow_transfers;
  tunings.emplace_back("scalar.launch=7");
  const Observed run = observe(link("a[] <- 1;", "parallel {\nx = a[];\nv[0] = x; }", tunings));
  // The wavelet is there at cycle 12. Each branch is launched at its own line, in 7 cycles.
  EXPECT_EQ(line_of(run.profile, "to.w:3").parts, (Split{{7 + 5, 5, 0, 0, 0, 2, 0}}.parts));
  EXPECT_EQ(line_of(run.profile, "to.w:4").parts, (Split{{7 + 1, 0, 0, 0, 0, 5, 0}}.parts));
  EXPECT_EQ(line_of(run.profile, "to.w:2")[Activity::join], 6);
}

TEST(Profile, ShowsBackPressureAsWaitsForRoomAndFullQueues) {
  const Observed run =
      observe(link("∀i in [0, 50) a[] <- v[i];", slow_loop + "∀i in [0, 50) v[i] = a[];"));
  const Split sender = line_of(run.profile, "from.w:2");
  EXPECT_GT(sender[Activity::room], 200);
  EXPECT_EQ(sender.waiting(), sender[Activity::room]);
  EXPECT_EQ((run.profile.tiles[{0, 0}].cycles[Activity::room]), sender[Activity::room]);
  ASSERT_EQ(run.profile.queues.size(), 2);
  // The sender's queue, its ramp and its router's buffer; then the receiver's queue and ramp.
  EXPECT_EQ(run.profile.queues[0].peak, 8 + 2 + 3);
  EXPECT_EQ(run.profile.queues[1].peak, 8 + 2);
  ASSERT_EQ(run.profile.links.size(), 3);
  EXPECT_EQ(run.profile.links[2].wavelets, 50);
}

TEST(Profile, CountsNoQueueAsFullJustBecauseItsCoreWorkedAhead) {
  // Each wavelet has left the output queue before the next is sent.
  const Observed run =
      observe(link("a[] <- 1; a[] <- 2; a[] <- 3;", "forever x = a[];", slow_transfers));
  EXPECT_EQ(run.profile.queues.at(1).peak, 1);
  EXPECT_EQ(run.profile.queues.at(1).site.kind, BufferState::Kind::output);
  EXPECT_GE(line_of(run.profile, "to.w:2")[Activity::rest], 10);
  EXPECT_EQ(line_of(run.profile, "to.w:2")[Activity::wavelet], 0);
}

TEST(Profile, ChargesAnEmptyFifoToItsReader) {
  const Image image =
      test::build({.layout = "code(tile() 'main [])",
                   .files = {{"main.w",
                              "sp store[2], x, y; sp fifo f = {.mem=store}; main { parallel {\n"
                              "y = f[];\n{ " +
                                  slow_loop + " f[] <- x; } } }"}}});
  const Profile profile = observe(image).profile;
  // It waits from the launch of the other branch to its push, after which that branch resumes.
  EXPECT_EQ(line_of(profile, "main.w:2")[Activity::fifo],
            line_of(profile, "main.w:3")[Activity::running] - image.machine.scalar.resume);
}

TEST(CriticalPath, FollowsAWaveletFromItsSenderToItsReceiver) {
  const Image image = link("a[] <- 1;", "x = a[];");
  const MachineSpec& machine = image.machine;
  // The receive is set up while the wavelet is on its way, so that is not on the path.
  EXPECT_THAT(
      outline(observe(image).path.steps),
      ElementsAre(Pair(StepKind::code, machine.compiler.transfer_set_up + machine.scalar.transfer),
                  Pair(StepKind::ramp, machine.ramp.latency),
                  Pair(StepKind::hop, 3 * machine.fabric.hop_cycles),
                  Pair(StepKind::ramp, machine.ramp.latency),
                  Pair(StepKind::code, machine.scalar.transfer)));
}

TEST(CriticalPath, LeavesOutAWaveletThatCameEarly) {
  const Observed run = observe(link("a[] <- 1;", slow_loop + "x = a[];"));
  EXPECT_THAT(outline(run.path.steps), ElementsAre(Pair(StepKind::code, run.outcome.cycles)));
  EXPECT_EQ(run.path.steps[0].pe, (Coord{3, 0}));
}

TEST(CriticalPath, GoesUpstreamWhereASenderWaitedForRoom) {
  const Observed run = observe(
      link("∀i in [0, 50) a[] <- v[i];" + slow_loop, slow_loop + "∀i in [0, 50) v[i] = a[];"));
  EXPECT_EQ(run.path.cycles(), run.outcome.cycles);
  EXPECT_EQ(run.path.steps.front().pe, (Coord{3, 0}));
  EXPECT_EQ(run.path.steps.back().pe, (Coord{0, 0}));
  EXPECT_EQ(by_kind(run.path.steps)[StepKind::room], 5) << "the input queue, and four routers";
}

TEST(CriticalPath, WaitsForAPortThatAnotherColorHas) {
  const Observed run = observe(test::build(
      {.layout = "let a = color() let b = color() let pe = tile()"
                 " pe : paint(a [C>R]) pe : paint(b [C>R]) code(pe 'main [a:a b:b])",
       .files = {
           {"main.w",
            "sp socket a, b; sp v[99];"
            "main { parallel { ∀i in [0, 99) a[] <- v[i]; ∀i in [0, 99) b[] <- v[i]; } }"}}}));
  EXPECT_EQ(run.path.cycles(), run.outcome.cycles);
  EXPECT_GT(by_kind(run.path.steps)[StepKind::port], 150) << "198 wavelets share one link";
}

TEST(CriticalPath, WaitsForTheSecondWaveletIfTwoSocketsShareAColor) {
  const Observed run = observe(test::build(
      {.layout = "let c = color() union(code(paint(tile() c [C>R]) 'from [a:c])"
                 " code(paint(tile(1 0) c [L>C]) 'to [a:c b:c]))",
       .files = {{"from.w", "sp socket a; main { ∀i in [0, 4) { a[] <- 1; a[] <- 2; } }"},
                 {"to.w", "sp socket a, b; sp v[4]; main { ∀i in [0, 4) v[i] = a[] + b[]; }"}}}));
  EXPECT_EQ(run.path.cycles(), run.outcome.cycles);
  check_intervals(run.timeline);
}

TEST(CriticalPath, RunsFromAStreamInToAStreamOut) {
  const Image image = test::build(
      {.layout = "let c = color() union(paint(rect(0 0 3 1) c [L>R]) code(tile() 'main []))",
       .files = {{"main.w", "main {}"}}});
  const Color color = image.kind_at({0, 0}).routes.at(0).color;
  const Observed run = observe(
      image, {.setup = {.inputs = {{{{0, 0}, Port::left, color}, std::vector<std::uint32_t>(40)}},
                        .outputs = {{{2, 0}, Port::right, color}}}});
  // The last word sets out in cycle 39, and takes a hop to reach the first router.
  const int hop = image.machine.fabric.hop_cycles;
  EXPECT_THAT(outline(run.path.steps),
              ElementsAre(Pair(StepKind::stream, 39 + hop), Pair(StepKind::hop, 2 * hop),
                          Pair(StepKind::last_move, 1)));
  EXPECT_EQ(run.outcome.cycles, 39 + 3 * hop + 1);
}

TEST(CriticalPath, IsGivenUpOnceMoreLinksAreLeftThanAllowed) {
  // Two links that stand for the start, and one for each line but the one that is being run.
  const Image image = link("\nx = 1;\nx = 2;\nx = 3;\nx = 4;\nx = 5;", "");
  EXPECT_TRUE(observe(image, {.most_segments = 6}).path.computed);
  const Observed run = observe(image, {.most_segments = 5});
  EXPECT_FALSE(run.path.computed);
  check_profile(run);
}

TEST(CriticalPath, IsTheSameFromARunInStages) {
  const Image collision = test::build(
      {.layout = R"(let c = color()
        union(code(paint(tile() c [C>R]) 'a [s:c]) code(paint(tile(1 0) c [LR>C]) 'b [s:c])
              code(paint(tile(2 0) c [C>L]) 'a [s:c])))",
       .files = {{"a.w", "sp socket s; s[] <- 1;"}, {"b.w", "sp socket s; sp x = s[] + s[];"}}});
  const Image stream =
      link("∀i in [0, 200) a[] <- v[i];", slow_loop + "∀i in [0, 200) v[i] <- a[];");
  for (const Image* image : {&collision, &stream}) {
    for (const Cycle limit : {5, 8, 9, 50, 100'000}) {
      const engine::Options options{.max_cycles = limit};
      const Observed whole = observe(*image, {.options = options});
      const auto each_cycle = [&](const fabric::Fabric&, Cycle cycle) {
        return cycle < whole.outcome.cycles ? std::optional(cycle + 1) : std::nullopt;
      };
      PathFinder finder(*image);
      ASSERT_TRUE(engine::sample(*image, {.observers = {&finder}}, options, 0, each_cycle));
      EXPECT_EQ(by_kind(finder.take().steps), by_kind(whole.path.steps)) << limit;
    }
  }
}

TEST(CriticalPath, FoldsRepeatsWithinRepeats) {
  std::vector<PathStep> steps;
  for (int sweep = 1; sweep <= 4; ++sweep) {
    steps.push_back({.key = {StepKind::code}, .cycles = sweep});
    for (int pe = 0; pe < 99; ++pe) {
      steps.push_back({.key = {StepKind::ramp}, .cycles = 20});
      steps.push_back({.key = {StepKind::hop}, .cycles = 1});
    }
  }
  const std::vector<PathStep> folded = fold(steps);
  ASSERT_EQ(folded.size(), 1);
  EXPECT_EQ(folded[0].times, 4);
  ASSERT_THAT(outline(folded[0].body),
              ElementsAre(Pair(StepKind::code, 10), Pair(StepKind::repeat, 4 * 2079)));
  EXPECT_EQ(folded[0].body[1].times, 99);
}

TEST(Timeline, KeepsOnlyWhatItsFilterLetsThrough) {
  // The sends start at 0 and 5, and the receives at 12 and 17. So cycle 15 cuts the first receive.
  const Image image = link("a[] <- 1; b[] <- 2;", "x = a[]; x = b[];", slow_transfers);
  EXPECT_EQ(flows_of(observe(image).timeline).size(), 2);

  const std::vector<Event> of_b = flows_of(observe(image, {.filter = {.colors = {"b"}}}).timeline);
  ASSERT_EQ(of_b.size(), 1);
  EXPECT_EQ(std::pair(of_b[0].origin.start, of_b[0].start), (std::pair<Cycle, Cycle>(5, 17)));

  const Timeline part =
      observe(image, {.filter = {.pes = Rect{2, 0, 9, 9}, .first = 4, .end = 15}}).timeline;
  ASSERT_EQ(part.events.size(), 2);
  EXPECT_EQ(part.events[0].start, 4);
  EXPECT_EQ(part.events[0].activity, Activity::wavelet);
  EXPECT_EQ(part.events[1].end, 15);
}

TEST(Timeline, EndsEarlyRatherThanHaveOneEventTooMany) {
  const Image image = test::build(test::random_program(5));
  const auto with_most = [&](std::int64_t events) {
    return observe(image, {.filter = {.most_events = events}}).timeline;
  };
  const std::int64_t all = std::ssize(observe(image).timeline.events);
  EXPECT_FALSE(with_most(all).capped);
  EXPECT_TRUE(with_most(all - 1).capped);

  const Timeline capped = with_most(all / 10);
  EXPECT_LE(std::ssize(capped.events), all / 10);
  ASSERT_FALSE(capped.events.empty());
  EXPECT_EQ(capped.events, observe(image, {.filter = {.end = capped.filter.end}}).timeline.events);
}

}  // namespace
}  // namespace weft::analysis
