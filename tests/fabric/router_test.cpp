// The timing and the limits of rewritten routes, teardown, filters, packets and cables.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "fabric/observe/observer.hpp"
#include "support/plain_stepper.hpp"
#include "support/toolchain.hpp"

namespace weft {
namespace {

using engine::Ending;
using testing::ElementsAre;

/// A run on which the engine and the plain stepper agree, and what its routers and cores did.
struct Watched : Observer {
  explicit Watched(test::Sources sources) {
    for (auto& [name, text] : sources.files) text.insert(0, "import router_registers;\n");
    image = test::build(sources);
    EXPECT_EQ(test::differences_from_plain(image, sources.setup, 10'000), "");
    sources.setup.observers = {this};
    outcome = engine::run(image, sources.setup);
  }

  void begin(std::span<const BufferSite> /*buffers*/) override { copies = {}, writes = {}; }
  void end(Cycle /*cycles*/) override {}
  void on_copy(const Copy& copy) override { copies[copy.pe].push_back(copy); }
  void on_turn(const Turn& turn) override {
    if (turn.configures) writes.push_back(turn.start);
  }

  std::vector<Word> words(Coord pe, const std::string& name) const {
    return test::read_symbol(image, outcome, pe, name);
  }

  Image image;
  engine::Outcome outcome;
  std::map<Coord, std::vector<Copy>> copies;
  std::vector<Cycle> writes;
};

/// One PE whose socket `s` has the color 3.
Watched run_alone(const std::string& route, const std::string& kernel,
                  const std::vector<std::string>& tunings = {}) {
  return Watched(
      {.layout = fmt::format("code(paint(tile() color(3) [{}]) 'main [s:color(3)])", route),
       .files = {{"main.w", "xp socket s [[id=2]]; u16 got[6];" + kernel}},
       .tunings = tunings});
}

constexpr auto dawdle = "{ xp n = 20; while (n > 0) n = n - 1; }";

TEST(Configuration, MovesAWaitingWaveletInTheCycleAfterItsRouteIsWritten) {
  const Watched run = run_alone(
      "L>R", fmt::format("s[] <- 7; {} route_of[3] = FROM_C | TO_C; got[0] = s[];", dawdle));
  EXPECT_EQ(run.copies.at({}).at(0).cycle, run.writes.at(0) + 1);
  EXPECT_EQ(run.words({}, "got")[0], 7);
}

TEST(Configuration, ReadsAsTheLayoutLeftIt) {
  const Watched run = run_alone("C>R ; L>R ; U>C ; ring pop=adv", R"(
      got = {route_of[3], route_of[4], switch_of[3][0], switch_of[3][1], switch_of[4][0], input_queue[2][0]};
      if (got[0] == 0) got[0] = s[];)");
  EXPECT_THAT(run.words({}, "got"), ElementsAre(0x0082, 0x80a0, 0x5002, 0xa050, 0x00a0, 3));
}

TEST(Configuration, FaultsOnAWordThatMeansNothing) {
  for (const char* write :
       {"route_of[3] = 0x00c1;", "route_of[3] = 0x0182;", "switch_of[3][0] = 0x01a0;",
        "switch_of[3][2] = 1;", "receive_on(2, 24);", "send_on(0, 24);"}) {
    EXPECT_EQ(run_alone("C>C", write).outcome.fault.value().kind, Fault::Kind::register_value)
        << write;
  }
  EXPECT_EQ(run_alone("C>C", "receive_on(2, 23); send_on(0, 23);").outcome.ending,
            Ending::finished);
  EXPECT_EQ(run_alone("CL>C", "got[0] = route_of[3];").outcome.fault.value().kind,
            Fault::Kind::unreadable_route);
}

TEST(Configuration, AdvancesPastAnUnusedPosition) {
  const Watched run = run_alone("C>", R"(
      switch_of[3][1] = 0xa000 | FROM_C | TO_C; s[] <- 1; s.flip; s[] <- 2; got[0] = s[];)");
  EXPECT_EQ(run.words({}, "got")[0], 2);
  EXPECT_THAT(run.outcome.snapshot.at({}).switches, ElementsAre(SwitchState{Color{3}, 2}));
}

TEST(Configuration, ExcusesASwitchOnlyOnAColorThatHasNone) {
  EXPECT_THAT(run_alone("C>C", "switch_of[9][0] = 0x02; switch_of[10][0] = 0xa0;").outcome.excused,
              testing::IsEmpty());
  EXPECT_EQ(run_alone("C>C", "switch_of[10][0] = 0x02;").outcome.excused.at(0).color, Color{10});
}

TEST(Configuration, ExcusesMorePositionsThanASwitchHas) {
  const auto excused = [](const std::string& write) {
    return run_alone("C>C", write, {"fabric.switch_positions=3"}).outcome.excused;
  };
  EXPECT_THAT(excused("switch_of[3][0] = 0x90; switch_of[3][1] = 0xa090;"), testing::IsEmpty());
  const Fault fault = excused("switch_of[3][1] = 0x90a0;").at(0);
  EXPECT_EQ(std::tuple(fault.kind, fault.value, fault.bound),
            std::tuple(Fault::Kind::absent_switch, 4, 3));
}

TEST(Configuration, ResetsASwitchOnlyIfItsPositionIsTakenAway) {
  const auto rewritten_to = [](const char* word) {
    return run_alone("C>C ; C>C ; C>C ; C>C", fmt::format(R"(
        s.flip; s.flip; s[] <- 1; got[0] = s[]; switch_of[3][1] = {}; s[] <- 2; got[1] = s[];)",
                                                          word));
  };
  EXPECT_EQ(rewritten_to("0xa090").outcome.snapshot.at({}).switches.at(0).position, 2);
  const Watched run = rewritten_to("0x90a0");
  EXPECT_EQ(run.outcome.snapshot.at({}).switches.at(0).position, 0);
  EXPECT_EQ(run.words({}, "got")[1], 2);
}

TEST(Configuration, KeepsASwitchClosedUntilItsColorHasARoute) {
  const Watched run = run_alone("C>C", fmt::format(R"(
      send_on(2, 4); receive_on(2, 4); switch_of[4][0] = FROM_C | TO_C; s.flip; s[] <- 7; {}
      route_of[4] = FROM_L | TO_R; got[0] = s[];)",
                                                   dawdle));
  EXPECT_EQ(run.copies.at({}).at(0).cycle, run.writes.back() + 1);
  EXPECT_EQ(run.words({}, "got")[0], 7);
}

TEST(Configuration, SendsTheRestOfAMulticastByTheNewRoute) {
  // No queue takes the copy for the core, so the wavelet stays once it has gone right.
  const Watched run = run_alone("C>CR", fmt::format(R"(
      receive_on(2, 9); s[] <- 7; {} route_of[3] = FROM_C | TO_L | TO_R; if (got[0] > 0) got[0] = s[];)",
                                                    dawdle));
  EXPECT_THAT(run.outcome.losses,
              ElementsAre(Loss{{}, Color{3}, Port::left, 1}, Loss{{}, Color{3}, Port::right, 1}));
  EXPECT_THAT(run.outcome.snapshot.at({}).buffers, testing::IsEmpty());
}

TEST(Configuration, LetsSocketsShareAColorUnlessAnInputQueueCanBeRecolored) {
  const auto ending_after = [](const std::string& write) {
    return Watched({.layout = "let c = color(3) code(paint(tile() c [C>C]) 'main [s:c t:c u:c])",
                    .files = {{"main.w", "xp socket s, t, u [[id=0]]; xp got;" + write +
                                             "u[] <- 1; u[] <- 2; got = s[]; got = t[];"}}})
        .outcome.ending;
  };
  EXPECT_EQ(ending_after("send_on(0, 3);"), Ending::finished);
  EXPECT_EQ(ending_after("receive_on(7, 5);"), Ending::deadlock);
}

TEST(Configuration, LeavesARecoloredOutputQueueItsDepthAndItsSocketItsInput) {
  const Watched run({.layout = "code(paint(tile() color(3) [C>C]) 'main [s:color(3) t:color(4)])",
                     .files = {{"main.w", R"(xp socket s [[id=0]], t [[id=2]]; xp got;
                         s[] <- 8; t[] <- 1; send_on(0, 5); got = s[]; ∀i in [0, 99) s[] <- i;)"}},
                     .tunings = {"core.output_queues=[2,2,6]"}});
  EXPECT_THAT(run.words({}, "got"), ElementsAre(8));
  const BufferState& full = run.outcome.snapshot.at({}).buffers.back();
  const MachineSpec& machine = run.image.machine;
  EXPECT_EQ(std::tuple(full.color, full.count),
            std::tuple(Color{5}, 2 + machine.ramp.buffer + machine.fabric.buffer));
}

TEST(Configuration, HoldsAColorThatNoQueueHasAndKeepsTheColorOfWhatWasSent) {
  const Watched run = run_alone("C>C", fmt::format(R"(
      receive_on(2, 5); s[] <- 1; send_on(2, 5); s[] <- 2; {}
      route_of[5] = FROM_C | TO_C; got[0] = s[]; receive_on(2, 3); got[1] = s[];)",
                                                   dawdle));
  EXPECT_THAT(run.words({}, "got"), ElementsAre(2, 1, 0, 0, 0, 0));
}

TEST(Configuration, DeliversToTheLowestQueueThatASocketOwns) {
  const Watched run({.layout = "code(paint(tile() color(3) [C>C]) 'main [s:color(3) t:color(4)])",
                     .files = {{"main.w", R"(xp socket s [[id=5]], t [[id=2]]; xp got;
                         receive_on(0, 3); receive_on(2, 3); s[] <- 8; got = t[]; got = s[];)"}}});
  EXPECT_EQ(run.outcome.ending, Ending::deadlock);
  EXPECT_THAT(run.words({}, "got"), ElementsAre(8));
}

TEST(Teardown, ClosesEveryRouterThatItCrossesEvenOneWithoutCode) {
  const Watched run(
      {.layout = R"(let c = color(3)
      union(code(paint(tile() c [C>R ; pop=always]) 'first [s:c]) paint(tile(1 0) c [L>R])
            code(paint(tile(2 0) c [L>C]) 'last [s:c])))",
       .files = {{"first.w", R"(xp socket s; s[] <- 1; s[] <- control(TEARDOWN); s[] <- 2;
                                              #pragma teardown on
                                              { route_of[3] = FROM_C | TO_R; })"},
                 {"last.w", R"(xp socket s; xp got, calls; got = s[];
                                             #pragma teardown on
                                             { calls += 1; })"}}});
  EXPECT_EQ(run.outcome.ending, Ending::finished);
  EXPECT_THAT(run.words({2, 0}, "calls"), ElementsAre(1));
  const TileState& middle = run.outcome.snapshot.at({1, 0});
  EXPECT_EQ(middle.torn_down, color_bit(Color{3}));
  EXPECT_EQ(middle.buffers.at(0).count, 1);
}

TEST(Filter, DropsWithoutWaitingForAFullQueue) {
  // The queue and its ramp hold 6.
  const auto sends_all = [](int kept) {
    return run_alone("C>C",
                     fmt::format(R"(filter f[counter] = {{.limit=99, .maxpass={}, .socket=s}};
        ∀i in [0, 100) s[] <- i; got[0] = s[];)",
                                 kept - 1))
        .outcome;
  };
  EXPECT_THAT(sends_all(6).snapshot.at({}).filters, ElementsAre(FilterState{0, 6, 94, 99, 5}));
  EXPECT_EQ(sends_all(7).ending, Ending::deadlock);
}

TEST(Filter, StaysOnTheColorThatTheLayoutGaveItsSocket) {
  const Watched run = run_alone("C>C", R"(filter f[counter] = {.limit=1, .maxpass=0, .socket=s};
      ∀i in [0, 3) s[] <- i; ∀i in [0, 2) got[i] = s[];
      route_of[4] = FROM_C | TO_C; receive_on(2, 4); send_on(2, 4);
      ∀i in [0, 3) s[] <- i; ∀i in [2, 5) got[i] = s[];)");
  EXPECT_THAT(run.words({}, "got"), ElementsAre(0, 2, 0, 1, 2, 0));
}

/// Every PE of a grid runs the kernel, with `s` on a color of packets.
Watched run_mail(int width, int height, const std::string& kernel) {
  return Watched(
      {.layout = fmt::format("let net = bank(0) code(mp(rect(0 0 {} {}) net) 'main [s:color(net)])",
                             width, height),
       .files = {
           {"main.w",
            "import id_registers; u32 socket s; xp x = 0, y = 0; x = column_id[0]; y = row_id[0];" +
                kernel}}});
}

TEST(Packets, GoAlongTheirRowFirstAtTheSpeedOfAnyWavelet) {
  const Watched run = run_mail(3, 3, R"(u32 header;
      if (x == 0 && y == 0) s[] <- 2 << 20 | 2 << 8 | 0x40;
      if (x == 2 && y == 2) header = s[];)");
  std::vector<Coord> way;
  for (const auto& [pe, copies] : run.copies) {
    EXPECT_EQ(copies.at(0).cycle - run.copies.at({}).at(0).cycle,
              std::ssize(way) * run.image.machine.fabric.hop_cycles);
    way.push_back(pe);
  }
  EXPECT_THAT(way, ElementsAre(Coord{0, 0}, Coord{1, 0}, Coord{2, 0}, Coord{2, 1}, Coord{2, 2}));
  EXPECT_THAT(run.outcome.excused, testing::IsEmpty());
}

TEST(Packets, TakeTurnsAndNeverInterleave) {
  const Watched run = run_mail(3, 1, R"(u32 burst[4][6], header; u16 from[8][5];
      ∀p in [0, 4) { burst[p][0] = 1 << 20 | 5; ∀i in [1, 6) burst[p][i] = x; }
      if (x != 1) ∀p in [0, 4) ∀i in [0, 6) s[] <- burst[p][i];
      else ∀p in [0, 8) { header = s[]; ∀i in [0, 5) from[p][i] = s[]; })");
  const std::vector<Word> from = run.words({1, 0}, "from");
  for (std::size_t i = 0; i < from.size(); ++i)
    EXPECT_EQ(from[i], i / 5 % 2 == 0 ? from[0] : 2 - from[0]) << i;
}

TEST(Packets, KeepTheirOutputUntilTheLastWordHasPassed) {
  const Watched run = run_mail(
      2, 1, "if (x == 0) { s[] <- 1 << 20 | 3; s[] <- 9; } else { u32 v; ∀i in [0, 4) v = s[]; }");
  EXPECT_THAT(run.outcome.snapshot.at({1, 0}).packets,
              ElementsAre(PacketState{1 << 20 | 3, run.image.kind_at({}).socket_colors[0],
                                      Port::left, Port::core, 2}));
}

TEST(Packets, SeeTheirRivalsInACrowdedRouter) {
  // Bank 0 streams up each column, while in bank 1 both ends of each other row send inward.
  const Watched run({.layout = R"(let a = bank(0) let b = bank(1)
                         code(mp(mp(rect(0 0 5 12) a) b) 'main [a:color(a) b:color(b)]))",
                     .files = {{"main.w", R"(import id_registers;
      u32 socket a, b; u32 out[80], got[120], sink, x = 0, y = 0; xp spare = 20;
      x = column_id[0]; y = row_id[0]; route_of[spare] = FROM_NOWHERE;
      ∀p in [0, 40) { out[2*p] = (u32)(2 + (x == 0 && p % 2 == 0)) << 20 | y << 8 | 1; out[2*p + 1] = x; }
      if (y == 0) { u32 up = x << 20 | 11 << 8 | 0x40; ∀i in [0, 900) a[] <- up; }
      else if (y == 11) ∀i in [0, 900) sink = a[];
      else if (x == 0) ∀i in [0, 80) b[] <- out[i];
      else if (x == 4) [[scalar]] ∀i in [0, 80) b[] <- out[i];
      else if (x == 2) ∀i in [0, 120) got[i] = b[];
      else if (x == 3) ∀i in [0, 40) { got[i] = b[]; if (i % 3 == y % 3) sink += 1; })"}}});
  EXPECT_EQ(run.outcome.ending, Ending::finished);
}

TEST(Packets, FaultAtTheirSenderIfTheyCannotArrive) {
  const auto fault_of = [](const std::string& send) {
    return run_mail(2, 2, "if (x == 1 && y == 0) " + send).outcome.fault;
  };
  EXPECT_EQ(fault_of("s[] <- 1 << 20 | 1 << 8 | 0x40;"), std::nullopt);
  EXPECT_EQ(fault_of("s[] <- 2 << 20;").value().kind, Fault::Kind::packet_address);
  EXPECT_EQ(fault_of("s[] <- 2 << 8 | 0x40;").value().pe, (Coord{1, 0}));
  EXPECT_EQ(fault_of("s[] <- control(advance);").value().kind, Fault::Kind::packet_control);
  EXPECT_EQ(run_mail(1, 2, "if (y == 0) s[] <- 1 << 8;").outcome.excused.at(0).kind,
            Fault::Kind::packet_direction);
}

/// A column whose top PE sends off the fabric, and whose bottom PE gets that back through a cable.
Watched run_cabled(int cycles, const std::string& sender, const std::string& receiver) {
  return Watched(
      {.layout = R"(union(code(paint(tile(0 7) color(1) [C>U]) 'top [s:color(1)])
                                     code(paint(tile() color(2) [D>C]) 'bottom [s:color(2)])))",
       .files = {{"top.w", "xp socket s;" + sender},
                 {"bottom.w", "xp socket s; xp got[40];" + receiver}},
       .setup = {.cables = {{{{0, 7}, Port::up, Color{1}}, {{0, 0}, Port::down, Color{2}}}},
                 .cable_cycles = cycles}});
}

TEST(Cable, TakesItsLatencyAndCarriesAWaveletACycleInOrder) {
  for (const int cycles : {1, 2, 31, 33, 500}) {
    const Watched run =
        run_cabled(cycles, "u32 v[40]; ∀i in [0, 40) v[i] = i; ∀i in [0, 40) s[] <- v[i];",
                   "∀i in [0, 40) got[i] = s[];");
    for (int i = 0; i < 40; ++i) {
      EXPECT_EQ(run.copies.at({0, 0}).at(i).cycle, run.copies.at({0, 7}).at(i).cycle + cycles);
      EXPECT_EQ(run.words({}, "got")[i], i);
    }
  }
}

TEST(Cable, HoldsWhatTheFarEndHasNoRoomFor) {
  const Watched run = run_cabled(4, "∀i in [0, 30) s[] <- i;", "got[0] = s[];");
  // One was read, and the rest fill the queue, its ramp and the router's buffer.
  const MachineSpec& machine = run.image.machine;
  EXPECT_THAT(run.outcome.left_on_cables,
              ElementsAre(30 - 1 - 8 - machine.ramp.buffer - machine.fabric.buffer));
}

TEST(Cable, CarriesCommands) {
  const Watched run = run_cabled(4, "s[] <- control(TEARDOWN);", "");
  EXPECT_EQ(run.outcome.snapshot.at({}).torn_down, color_bit(Color{2}));
}

}  // namespace
}  // namespace weft
