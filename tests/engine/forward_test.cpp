// Fast-forwarding: programs that repeat and then stop repeating come out as if every cycle had been
// stepped, and would not without each kind of guard.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "support/assembly.hpp"
#include "support/dice.hpp"
#include "support/full_run.hpp"
#include "support/plain_stepper.hpp"
#include "support/random_program.hpp"

namespace weft {
namespace {

using engine::Obstacle;
using engine::forward::Door;

/// Something in each pass of a loop. Most change what they do at the pass TURN, on the PE `chosen`.
struct Twist {
  const char* name;
  const char* statements;
  std::optional<Door> door;  ///< The one that a replay must notice.
};

// `late` is 0 and then 1, and is worked out with no branch.
constexpr std::array twists{
    Twist{"nothing", ""},
    Twist{"one PE turns once", "if (chosen && pass == TURN) ∀i in [0, 9) m[1][2] += a[i];",
          Door::branch},
    Twist{"three passes", "if (pass % 3 == 0) ∀i in [0, 9) m[1][2] += a[i];"},
    Twist{"index of two passes", "m[pass & 1][3] += noise;"},
    Twist{"arrays change places",
          "{ u16 t = p.base; p.base = q.base; q.base = t; } ∀i in [0, 4) p[i] = q[i] + noise;"},
    Twist{"clock as a value", "stamps += counter[0] * 3; stamps ^= counter[1];"},
    Twist{"latch of the pass before",
          "if (pass == 0) counter[0] = 64000; stamps += counter[1]; stamps += counter[0];"},
    Twist{"counter that is reset", "stamps += counter[0]; counter[0] = 0;"},
    Twist{"counter that pauses", "control[0] = 0; stamps += counter[0]; control[0] = 4;"},
    Twist{"clock in a branch", "if (counter[0] > 150 * TURN) ∀i in [0, 9) m[1][2] += a[i];",
          Door::branch},
    Twist{"length moves", "∀i in [0, 3 + late * 9) b[i] += noise;", Door::steering},
    Twist{"index moves", "m[late][1] += noise;", Door::steering},
    Twist{"late bad index", "m[late * 5][1] += noise;", Door::steering},
    Twist{"counter stops", "control[0] = 4 - 4 * late; stamps += counter[0];", Door::signal},
    Twist{"late division by zero", "stamps += seed / (1 - late);", Door::divisor},
    Twist{"late assertion", "assert(1 - late);", Door::assertion},
    Twist{"late print", "if (chosen && pass == TURN) print(\"at \", total);", Door::branch},
    Twist{"late hang", "if (chosen && pass == TURN) total += nothing[];", Door::branch},
};

test::Sources repeating_program(unsigned seed, const Twist& twist) {
  test::Dice dice(seed);
  const int turn = dice.between(40, 60);
  return test::random_program(
      seed,
      {.passes = turn + dice.between(1, 30),
       .declarations =
           fmt::format("xp const TURN = {}; u32 seed, stamps; sp noise, p[4], q[4], nowhere[1];\n"
                       "u16 counter[3] address(0x7b30); sp fifo nothing = {{.mem=nowhere}};\n",
                       turn),
       // The values stay small, and differ in every pass.
       .statements = fmt::format(
           "seed = seed * 1664525 + 1013904223 + x + 7 * y; noise = (sp)(seed >> 20) / 4096;\n"
           "∀i in [0, 64) a[i] *= 0.25; ∀i in [0, 64) a[i] += noise;\n"
           "∀i in [0, 64) b[i] *= 0.125; total *= 0.001;\n"
           "xp chosen = x == 0 && y == 0, late = chosen * (pass / TURN);\n{}\n",
           twist.statements)});
}

struct Comparison {
  std::string differences;
  engine::Skipping skipping;
  engine::Ending ending;
};

Comparison compare(const Image& image, const Setup& setup, engine::Options options) {
  options.trial.eager = true;
  const engine::Outcome fast = engine::run(image, setup, options);
  const engine::Outcome slow = engine::run(
      image, setup, {.threads = 1, .max_cycles = options.max_cycles, .every_cycle = true});
  EXPECT_EQ(slow.skipping.cycles, 0);
  return {test::differences(image, fast, slow), fast.skipping, slow.ending};
}

Comparison compare(const test::Sources& sources, const engine::Options& options = {.threads = 1}) {
  return compare(test::build(sources), sources.setup, options);
}

/// Not every random program settles: its PEs may go at different rates. These seeds' do.
const std::vector<unsigned>& steady_seeds() {
  static const std::vector<unsigned> seeds = [] {
    std::vector<unsigned> found;
    for (unsigned seed = 0; seed < (is_full_run() ? 1000 : 50); ++seed) {
      const Comparison compared = compare(repeating_program(seed, twists.front()));
      EXPECT_EQ(compared.differences, "") << "seed " << seed;
      if (compared.skipping.cycles > 0) found.push_back(seed);
    }
    return found;
  }();
  return seeds;
}

TEST(Forwarding, SkipsThroughTheRoutersConfigurationAndDescriptors) {
  std::string kernels;
  for (const unsigned seed : steady_seeds())
    kernels += test::random_program(seed).files.at("main.w");
  for (const char* flow : {"teardown", "recoloring", "filter", "descriptors"})
    EXPECT_TRUE(kernels.find(fmt::format("// {}\n", flow)) != std::string::npos) << flow;
}

TEST(Forwarding, ChangesNothingInRandomProgramsThatRepeatAndThenTurn) {
  ASSERT_FALSE(steady_seeds().empty());
  const unsigned rounds = is_full_run() ? 100 : 4;
  std::set<engine::Ending> endings;
  for (unsigned run = 0; const Twist& twist : twists) {
    unsigned skipped = 0;
    for (unsigned round = 0; round < rounds; ++round, ++run) {
      const unsigned seed = steady_seeds()[run % steady_seeds().size()];
      const test::Sources sources = repeating_program(seed, twist);
      engine::Options options{.threads = run % 3 == 0 ? 2 : 1, .grain = 0};
      if (run % 7 == 0) options.max_cycles = 15'000 + run;
      if (run % 5 == 1) options.epoch_ticks = 700;
      const auto [differences, skipping, ending] = compare(sources, options);
      ASSERT_EQ(differences, "") << "run " << run << ", seed " << seed << '\n'
                                 << sources.layout << sources.files.at("main.w");
      if (skipping.cycles == 0) continue;
      ++skipped;
      endings.insert(ending);
    }
    EXPECT_GE(skipped, rounds / 2) << twist.name;
  }
  EXPECT_EQ(endings.size(), 4) << "deadlocks, faults and cycle limits must be among them too";
}

// The twist is a length that a descriptor has for one late pass, with no branch to give it away.
TEST(Forwarding, ChangesNothingInVectorOperationsThatRepeatAndThenTurn) {
  const unsigned seeds = is_full_run() ? 3000 : 100;
  unsigned skipped = 0;
  unsigned caught = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Image image = test::random_operations(seed, 90, 60);
    engine::Options options{.threads = seed % 3 == 0 ? 2 : 1, .max_cycles = 100'000, .grain = 0};
    if (seed % 5 == 1) options.epoch_ticks = 700;
    const Comparison compared = compare(image, {}, options);
    ASSERT_EQ(compared.differences, "") << "seed " << seed;
    skipped += compared.skipping.cycles > 0 ? 1 : 0;
    options.trial.unguarded = Door::steering;
    caught += seed % 10 == 0 && !compare(image, {}, options).differences.empty() ? 1 : 0;
  }
  EXPECT_GT(skipped, seeds * 3 / 4);
  EXPECT_GT(caught, seeds / 20);
}

test::Sources on_a_row(const std::string& kernel) {
  return {.layout = "code(rect(0 0 3 1) 'main [])", .files = {{"main.w", kernel}}};
}

TEST(Forwarding, GoesWrongWithoutAnyKindOfGuard) {
  for (const Twist& twist : twists) {
    if (!twist.door) continue;
    const bool is_caught = std::ranges::any_of(steady_seeds(), [&](unsigned seed) {
      // Without a guard on branches, only the limit ends a replay.
      const engine::Options options{
          .threads = 1, .max_cycles = 100'000, .trial = {.unguarded = twist.door}};
      return !compare(repeating_program(seed, twist), options).differences.empty();
    });
    EXPECT_TRUE(is_caught) << twist.name;
  }
}

// At the pass TURN the phase starts to begin later, and nothing else changes. If that is the pass
// which is recorded, the phase that ends in it is longer than those that will follow.
TEST(Forwarding, NoticesThatAPhaseBeganAtAnotherPoint) {
  int caught = 0;
  for (int turn = 1; turn < 12; ++turn) {
    const test::Sources sources{
        .layout = "let c = color()  code(paint(tile() c [C>C]) 'main [s:c])",
        .files = {{"main.w", fmt::format(R"(
          sp socket s; sp a[80], v;
          function work(xp n) {{ ∀i in [0, n) a[i] = v; }}
          ∀pass in [0, 40) {{
            xp late = pass >= {};
            work(16 + 16 * late);
            phase "trip" {{ work(32 - 16 * late); s[] <- v; v = s[]; }}
          }})",
                                         turn)}},
        .tunings = {"ramp.latency=60"}};
    EXPECT_EQ(compare(sources).differences, "") << turn;
    caught +=
        compare(sources, {.threads = 1, .trial = {.unguarded = Door::phase}}).differences.empty()
            ? 0
            : 1;
  }
  EXPECT_GT(caught, 0);
}

TEST(Forwarding, FeedsAndDrainsStreamsUntilOneRunsDry) {
  test::Sources sources{
      .layout =
          "let a = color(0) let b = color(1)\n"
          "union(code(paint(paint(tile() a [L>C]) b [C>R]) 'main [a:a b:b]) paint(tile(1 0) b "
          "[L>R]))",
      .setup = {.inputs = {{{{0, 0}, Port::left, Color{0}}, std::vector<std::uint32_t>(5003)}},
                .outputs = {{{1, 0}, Port::right, Color{1}}}}};
  std::iota(sources.setup.inputs[0].words.begin(), sources.setup.inputs[0].words.end(), 1);
  for (const char* loop : {"forever { sum += a[]; b[] <- sum; }", "∀i in [0, ∞) b[] <- a[] * 3;",
                           "forever dispatch(a) { wavelet(u32 v) { sum += v; b[] <- sum; } }"}) {
    sources.files["main.w"] = fmt::format("u32 socket a, b; u32 sum; {}", loop);
    const auto [differences, skipping, ending] = compare(sources);
    EXPECT_EQ(differences, "") << loop;
    EXPECT_GT(skipping.cycles, 4000) << loop;
  }
}

TEST(Forwarding, CarriesWhatIsOnACableFromPeriodToPeriod) {
  const auto [differences, skipping, ending] = compare(
      {.layout = "let a = color(0) let b = color(1)\n"
                 "code(paint(paint(tile() a [L>C]) b [C>R]) 'main [a:a b:b])",
       .files = {{"main.w",
                  "u32 socket a, b; u32 sum; ∀i in [0, 30) b[] <- i;\n"
                  "∀pass in [0, 3000) { sum += a[] * 3; b[] <- sum; }"}},
       .setup = {.cables = {{{{0, 0}, Port::right, Color{1}}, {{0, 0}, Port::left, Color{0}}}},
                 .cable_cycles = 40}});
  EXPECT_EQ(differences, "");
  EXPECT_GT(skipping.cycles, 10'000);
}

TEST(Forwarding, SaysWhatPreventedIt) {
  const auto obstacle = [](const std::string& body) {
    const auto [differences, skipping, ending] = compare(on_a_row(
        fmt::format("sp t[400], v; u16 counter[3] address(0x7b30), control[1] address(0x7b34);\n"
                    "control[0] = 4; ∀pass in [0, 400) {{ v = sqrt(v + 1); {} }}",
                    body)));
    EXPECT_EQ(differences, "") << body;
    return skipping.cycles > 0 ? "skipped" : describe(skipping.obstacle);
  };
  EXPECT_EQ(obstacle(""), "skipped");
  EXPECT_EQ(obstacle("print(v);"), describe(Obstacle::prints));
  EXPECT_EQ(obstacle("t[pass] = v;"), describe(Obstacle::no_period));
  EXPECT_EQ(obstacle("counter[2] = 0;"), describe(Obstacle::counter_set));
}

TEST(Forwarding, RefusesWhatItCouldNotReplayExactly) {
  const std::vector<std::pair<Obstacle, const char*>> refused{
      {Obstacle::stray_address, "far.base = 30000; ∀pass in [0, 900) { v += far[0]; v *= 0.5; }"},
      {Obstacle::vector_on_register,
       "far.base = 0x7b34; ∀pass in [0, 900) { ∀i in [0, 2) far[0] = n[i]; v += 1; }"},
      {Obstacle::endless_index, "∀i in [0, ∞) s[] <- t[i];"},
      {Obstacle::race,
       "∀pass in [0, 900) { k = 0; parallel { ∀i in [0, 16) s[] <- t[i + k];\n"
       "{ v = sqrt(v); k = 4; } } }"},
      {Obstacle::descriptor,
       "iterator one = ∀i in [0, ∞) t[0]; stream from; u64 both[2]; both[0] = one; both[1] = one;\n"
       "u32 bits[4] address(&both); ∀pass in [0, 900) { bits[0] += pass / 1000; from = both[0]; v "
       "+= (sp)from[]; }"}};
  for (const auto& [obstacle, code] : refused) {
    const auto [differences, skipping, ending] = compare(
        {.layout = "let c = color()  code(paint(tile() c [C>R]) 'main [s:c])",
         .files = {{"main.w",
                    fmt::format("sp socket s; sp t[32], v; u16 far[1], n[2]; xp k; {}", code)}},
         .lenient = true},
        {.threads = 1, .max_cycles = 20'000});
    EXPECT_EQ(differences, "") << code;
    EXPECT_EQ(describe(skipping.obstacle), describe(obstacle)) << code;
  }
}

TEST(Forwarding, StopsWhenToldToWithNoValueStale) {
  const Image image = test::build(on_a_row("u32 n, twice; forever { n += 1; twice = 2 * n; }"));
  std::atomic<bool> stop = false;
  const engine::Outcome outcome =
      engine::run(image, {},
                  {.threads = 1,
                   .stop = &stop,
                   .progress = [&](Cycle cycle) { stop = cycle > 30'000; },
                   .trial = {.eager = true}});
  EXPECT_EQ(outcome.ending, engine::Ending::interrupted);
  EXPECT_GT(outcome.skipping.cycles, 25'000);
  const auto value = [&](const char* name) {
    return test::read_symbol(image, outcome, {0, 0}, name)[0];
  };
  EXPECT_THAT(2 * value("n") - value("twice"), testing::AnyOf(0, 2));
}

}  // namespace
}  // namespace weft
