#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "fabric/fabric.hpp"
#include "fabric/queue.hpp"
#include "fabric/router/control.hpp"
#include "machine/profile.hpp"
#include "support/dice.hpp"
#include "support/plain_stepper.hpp"
#include "support/toolchain.hpp"

namespace weft::fabric {
namespace {

struct TwoSlots {
  TwoSlots() { new (storage.data()) Queue(2); }
  Queue* operator->() { return reinterpret_cast<Queue*>(storage.data()); }
  alignas(Queue) std::array<std::byte, Queue::bytes(2)> storage{};
};

TEST(Queue, ShowsAWaveletFromItsArrivalAndFreedRoomACycleLater) {
  TwoSlots queue;
  EXPECT_GE(queue->head().arrival(), never);
  queue->push({7}, 12);
  queue->push({8}, 13);
  EXPECT_EQ(queue->head().arrival(), 12);
  EXPECT_GE(queue->tail().room(), never);
  EXPECT_EQ(queue->pop(20).payload, 7);
  EXPECT_EQ(queue->tail().room(), 21);
  EXPECT_EQ(queue->size(), 1);
}

TEST(Queue, KeepsItsWaveletsAcrossAShiftOfTheEpoch) {
  TwoSlots queue;
  queue->push({7, Wavelet::Kind::control}, 5);
  queue->push({8}, 105);
  queue->shift(100);
  EXPECT_EQ(queue->head().arrival(), 0);
  EXPECT_EQ(queue->pop(1).kind, Wavelet::Kind::control);
  EXPECT_EQ(queue->head().arrival(), 5);
}

TEST(CommandList, ReadsThePublishedWordsAndPopsByMode) {
  const Bits advance = 0x0940'9249;
  const Bits reset = 0x0980'9249;
  EXPECT_EQ(CommandList(advance).first(), Command::advance);
  EXPECT_EQ(CommandList(reset).first(), Command::reset);
  EXPECT_TRUE(CommandList(advance).kept_from_core());
  EXPECT_EQ(CommandList(advance).passed_on(PopMode::never, true), advance);
  EXPECT_EQ(CommandList(reset).passed_on(PopMode::always, false), 0x0900'9249);
  for (const PopMode mode : {PopMode::on_advance, PopMode::on_advance_or_nop}) {
    EXPECT_EQ(CommandList(reset).passed_on(mode, true), reset);
    EXPECT_EQ(CommandList(advance).passed_on(mode, true), 0x0900'9249);
    EXPECT_EQ(CommandList(advance).passed_on(mode, false), advance);
  }
  const Bits nop_then_advance = 0x0b00'9249;
  EXPECT_EQ(CommandList(nop_then_advance).passed_on(PopMode::on_advance, true), nop_then_advance);
  EXPECT_EQ(CommandList(nop_then_advance).passed_on(PopMode::on_advance_or_nop, false), advance);
}

/// A row whose first PE runs `sender` and whose last runs `receiver`, linked by the colors a and b.
engine::Outcome run_link(int length, const std::string& sender, const std::string& receiver,
                         const std::vector<std::string>& tunings = {}) {
  const auto kernel = [](const std::string& body) {
    return "sp socket a, b; sp v[1000], x; main { " + body + " }";
  };
  const Image image =
      test::build({.layout = R"(
      let a = color() let b = color()
      define both(r route) { paint(paint(r a route) b route) }
      union(code(both(tile() [C>R]) 'sender [a:a b:b]) both(rect(1 0 N - 2 1) [L>R])
            code(both(tile(N - 1 0) [L>C]) 'receiver [a:a b:b])))",
                   .files = {{"sender.w", kernel(sender)}, {"receiver.w", kernel(receiver)}},
                   .parameters = {{"N", std::to_string(length)}},
                   .tunings = tunings});
  engine::Outcome outcome = test::run_plain(image);
  outcome.memories.reset();
  return outcome;
}

std::string sends(int count, char socket = 'a') {
  return fmt::format("∀i in [0, {}) {}[] <- v[i];", count, socket);
}
std::string receives(int count, char socket = 'a') {
  return fmt::format("∀i in [0, {}) v[i] <- {}[];", count, socket);
}

/// A send of one group: its start, descriptors for the array and the socket, and one turn.
int short_send(const MachineSpec& machine) {
  return machine.vector.start + 2 * machine.compiler.descriptor_load + 1;
}

/// From the end of a send until the wavelet is in the input queue.
int flight(const MachineSpec& machine, int hops) {
  return 2 * machine.ramp.latency + hops * machine.fabric.hop_cycles;
}

TEST(Fabric, TakesARampEachWayAndTheTimeOfEachHop) {
  // The receive starts while the wavelet is on its way, so it adds only its turn.
  const MachineSpec wse3 = load_machine();
  EXPECT_EQ(run_link(2, sends(1), receives(1)).cycles, short_send(wse3) + flight(wse3, 1) + 1);
  EXPECT_EQ(run_link(12, sends(1), receives(1)).cycles, short_send(wse3) + flight(wse3, 11) + 1);
  EXPECT_EQ(run_link(12, sends(1), receives(1), {"fabric.hop_cycles=3", "ramp.latency=5"}).cycles,
            short_send(wse3) + 5 + 11 * 3 + 5 + 1);
}

TEST(Fabric, StreamsAWaveletACycleThroughTheShallowestQueues) {
  // A slot is taken for the 2 cycles of the ramp and 1 more, and each queue has 1 + 2 slots.
  const std::vector<std::string> shallow{"core.input_queues=1", "core.output_queues=1",
                                         "ramp.latency=2", "ramp.buffer=2"};
  const Cycle one = run_link(5, sends(1), receives(1), shallow).cycles;
  const engine::Outcome many = run_link(5, sends(500), receives(500), shallow);
  EXPECT_EQ(many.cycles, one + 499);
  EXPECT_EQ(many.wavelet_hops, 4 * 500);
}

TEST(Fabric, KeepsARampBusyOnlyIfItsSlotsCoverTheRoundTrip) {
  const auto cycles_for_360_more = [](const char* depth) {
    const std::vector<std::string> tunings{"ramp.latency=3", "ramp.buffer=2", depth};
    return run_link(3, sends(720), receives(720), tunings).cycles -
           run_link(3, sends(360), receives(360), tunings).cycles;
  };
  EXPECT_EQ(cycles_for_360_more("core.input_queues=1"), 360 * (3 + 1) / (1 + 2));
  EXPECT_EQ(cycles_for_360_more("core.input_queues=2"), 360);
}

TEST(Fabric, PassesAnOutputQueuesDepthInEachRoundTrip) {
  const auto cycles_for_360_more = [](const char* depth) {
    const std::vector<std::string> tunings{"ramp.round_trip=5", depth};
    return run_link(3, sends(720), receives(720), tunings).cycles -
           run_link(3, sends(360), receives(360), tunings).cycles;
  };
  EXPECT_NEAR(cycles_for_360_more("core.output_queues=2"), 360 * 2.5, 36);
  EXPECT_EQ(cycles_for_360_more("core.output_queues=1"), 360 * 5);
  EXPECT_EQ(cycles_for_360_more("core.output_queues=5"), 360);
}

TEST(Fabric, SharesALinkBetweenColorsInTurn) {
  // With nothing to pay for resuming, each phase ends with its last wavelet, of 800 on the link.
  const engine::Outcome outcome = run_link(
      3, "parallel { " + sends(400) + sends(400, 'b') + " }",
      "parallel { phase \"a\" " + receives(400) + " phase \"b\" " + receives(400, 'b') + " }",
      {"scalar.resume=0"});
  EXPECT_THAT(outcome.phases[0].last.max, testing::AllOf(testing::Ge(780), testing::Le(820)));
  EXPECT_THAT(outcome.phases[1].last.max, testing::AllOf(testing::Ge(780), testing::Le(820)));
}

TEST(Fabric, HoldsExactlyWhatItsBuffersHaveRoomFor) {
  // The output queue, its ramp, three routers, the other ramp and the input queue.
  const MachineSpec wse3 = load_machine();
  const int room = 8 + wse3.ramp.buffer + 3 * wse3.fabric.buffer + wse3.ramp.buffer + 8;
  const std::string late = "x = b[]; ";
  const auto ending = [&](int count, const std::string& tuning) {
    return run_link(3, sends(count) + "b[] <- 1;", late + receives(count), {tuning}).ending;
  };
  for (const char* latency :
       {"ramp.latency=1", "ramp.latency=2", "ramp.latency=9", "fabric.hop_cycles=9"}) {
    EXPECT_EQ(ending(room, latency), engine::Ending::finished) << latency;
    EXPECT_EQ(ending(room + 1, latency), engine::Ending::deadlock) << latency;
  }
  EXPECT_EQ(ending(room + 2, "ramp.buffer=3"), engine::Ending::finished);
  EXPECT_EQ(ending(room + 3, "ramp.buffer=3"), engine::Ending::deadlock);
}

TEST(Fabric, KeepsASlowLinkBusyOnlyIfItsBufferCoversTheRoundTrip) {
  const auto cycles_for_360_more = [](const char* buffer) {
    const std::vector<std::string> tunings{"fabric.hop_cycles=8", "vector.group=1", buffer};
    return run_link(3, sends(720), receives(720), tunings).cycles -
           run_link(3, sends(360), receives(360), tunings).cycles;
  };
  EXPECT_EQ(cycles_for_360_more("fabric.buffer=1"), 360 * 9);
  EXPECT_EQ(cycles_for_360_more("fabric.buffer=8"), 360 * 9 / 8);
  EXPECT_EQ(cycles_for_360_more("fabric.buffer=9"), 360);
}

/// Moves `count` wavelets in bursts, with work between them and afterwards.
std::string bursts(test::Dice& dice, int count, std::string (*transfer)(int, char)) {
  std::string code;
  while (count > 0) {
    const int burst = dice.between(1, count);
    code += transfer(burst, 'a') + fmt::format("∀i in [0, {}) v[i] *= x;", dice.between(1, 200));
    count -= burst;
  }
  return code;
}

// Where threads or colors compete, or a turn takes as many wavelets as happen to be there, a delay
// can change an order for the better. These programs leave no such choice.
TEST(Fabric, IsNeverFasterWithASlowerLinkOrRamp) {
  for (unsigned seed = 1; seed <= 16; ++seed) {
    test::Dice dice(seed);
    const int length = dice.between(2, 5);
    const int count = dice.between(1, 80);
    const std::string sender = bursts(dice, count, sends);
    const std::string receiver = bursts(dice, count, receives);
    std::vector<std::string> tunings{"vector.group=1", "vector.transfer_rate=1"};
    for (const char* key :
         {"fabric.buffer", "ramp.buffer", "core.input_queues", "core.output_queues"}) {
      tunings.push_back(fmt::format("{}={}", key, dice.between(1, 3)));
    }
    for (const char* key : {"fabric.hop_cycles", "ramp.latency"}) {
      Cycle before = 0;
      for (const int latency : {1, 2, 3, 8, 20}) {
        std::vector<std::string> slower = tunings;
        slower.push_back(fmt::format("{}={}", key, latency));
        const engine::Outcome outcome = run_link(length, sender, receiver, slower);
        ASSERT_EQ(outcome.ending, engine::Ending::finished);
        EXPECT_GE(outcome.cycles, before) << "seed " << seed << ", " << slower.back();
        before = outcome.cycles;
      }
    }
  }
}

TEST(Fabric, ChargesAStreamingChainTwoRampsATurnAndAHopForEachPe) {
  const auto cycles = [](const char* machine, int width) {
    return test::run_plain(
               test::build(
                   {.layout = R"(
      let near = color() let far = color() let row = rect(0 0 W 1)
      row : paint(far [CXR|R]) row : paint(near [L|LXC]) row : colorpair(near far)
      union(row code(tile() 'main [s:near ROLE:0]) code(rect(1 0 W - 2 1) 'main [s:near ROLE:1])
            code(tile(W - 1 0) 'main [s:near ROLE:2])))",
                    .files = {{"main.w", R"(xp param ROLE; sp socket s; sp v[50]; let i in [0, 50);
      if (ROLE == 0) ∀i s[] <- v[i]; else if (ROLE == 1) ∀i s[] <- s[] + v[i]; else ∀i v[i] += s[];)"}},
                    .parameters = {{"W", std::to_string(width)}},
                    .machine = machine}))
        .cycles;
  };
  EXPECT_EQ(cycles("wse3", 14) - cycles("wse3", 4), 10 * (3 + 1 + 3 + 2));
  EXPECT_EQ(cycles("wse2", 14) - cycles("wse2", 4), 10 * (2 + 1 + 2 + 1));
}

TEST(Fabric, AccountsForEveryCycleOfEveryPe) {
  const engine::Outcome outcome = run_link(3, sends(4), "x = a[]; forever x = a[];");
  const MachineSpec wse3 = load_machine();
  const Cycle sending = short_send(wse3);
  // The first receive is set up before it waits, and the other wavelets are there in time.
  const Cycle waiting = sending + flight(wse3, 2) - wse3.compiler.transfer_set_up;
  EXPECT_EQ((outcome.usage[{0, 0}]), (Usage{.busy = sending, .idle = outcome.cycles - sending}));
  EXPECT_EQ((outcome.usage[{1, 0}]), (Usage{.idle = outcome.cycles}));
  EXPECT_EQ((outcome.usage[{2, 0}]), (Usage{.busy = outcome.cycles - waiting, .stalled = waiting}));
}

/// The fast paths that a tile is set to take.
std::set<std::string> fast_paths_of(const Image& image, const Setup& setup) {
  Fabric fabric(image, setup, {0, 1});
  EXPECT_TRUE(fabric.allocate());
  fabric.load_row(0);
  const Tile& tile = *fabric.tile({0, 0});
  std::set<std::string> found;
  if (!tile.general) found.insert("router");
  if (tile.plan->lanes.at(0).only != nullptr) found.insert("branch");
  if (!fabric.world().turn_by_turn) found.insert("turns");
  for (const Decoded& instruction : tile.plan->code->instructions) {
    if (instruction.form == Decoded::Form::routine) found.insert("routine");
    if (instruction.form > Decoded::Form::channel_vector) found.insert("row");
    if (instruction.may_walk) found.insert("walk");
    if (instruction.fixed) found.insert("fixed");
  }
  return found;
}

TEST(Fabric, TakesNoFastPathWithTheSwitchOff) {
  const Image image =
      test::build({.layout = "let c = color() code(paint(tile() c [C>C]) 'main [a:c])",
                   .files = {{"main.w", "sp socket a; sp v[4], x; x += 1; " + sends(4)}}});
  EXPECT_THAT(fast_paths_of(image, {}),
              testing::UnorderedElementsAre("router", "branch", "turns", "routine", "row", "walk",
                                            "fixed"));
  EXPECT_THAT(fast_paths_of(image, {.fast_paths = false}), testing::IsEmpty());
}

TEST(Fabric, ServesLanesThatShareAPendingBit) {
  // Every color reaches the middle router from three sides, so it has 72 lanes. The first, color 0
  // from the left, shares its bit with the 65th, color 16 from above.
  const Image image =
      test::build({.layout = R"(
      union(for c in [0, 24) { union(paint(tile(0 1) color(c) [C>R]) paint(tile(2 1) color(c) [C>L])
                               paint(tile(1 2) color(c) [C>D])) }
      paint(paint(code(tile(1 1) 'take [a:color(0) b:color(16)]) color(0) [L>C]) color(16) [U>C])
      code(tile(0 1) 'give [s:color(0) N:3]) code(tile(1 2) 'give [s:color(16) N:30])))",
                   .files = {{"give.w", "xp param N; xp socket s; ∀i in [0, N) s[] <- i;"},
                             {"take.w", R"(xp socket a, b; xp sum;
      ∀i in [0, 3) sum += a[]; ∀i in [0, 30) sum += b[];)"}}});
  const engine::Outcome outcome = engine::run(image, {});
  EXPECT_EQ(outcome.ending, engine::Ending::finished);
  EXPECT_THAT(test::read_symbol(image, outcome, {1, 1}, "sum"), testing::ElementsAre(3 + 435));
  EXPECT_EQ(test::differences_from_plain(image, {}, 1000), "");
}

TEST(FastPaths, StopAtTheElementOfAGroupThatFaults) {
  for (const char* loop :
       {"∀i in [0, 4) got[i] = s[] / by[i];", "∀i in [0, 4) got[i] = s[] + walk[];"}) {
    const Image image = test::build(
        {.layout = "code(paint(tile() color(3) [C>C]) 'main [s:color(3)])",
         .files = {{"main.w",
                    std::string(R"(xp socket s; xp got[4], by[4] = {1, 1, 1, 0}, few[3], n = 20;
             iterator walk = ∀k in [0, ∞) few[k];
             ∀i in [0, 4) s[] <- got[i]; while (n > 0) n = n - 1;)") +
                        loop}},
         .tunings = {"vector.transfer_rate=2"}});
    EXPECT_EQ(test::differences_from_plain(image, {}, 1000), "") << loop;
    EXPECT_EQ(engine::run(image, {}).snapshot.at({}).threads.at(0).done, 3) << loop;
  }
}

}  // namespace
}  // namespace weft::fabric
