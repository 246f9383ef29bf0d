// Rows that follow a like row come out as if each had been stepped, and would not without guards.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "support/assembly.hpp"
#include "support/full_run.hpp"
#include "support/plain_stepper.hpp"
#include "support/random_program.hpp"

namespace weft {
namespace {

using engine::Obstacle;
using engine::forward::Door;

struct Followed {
  std::string differences;
  engine::LikeRows rows;
  engine::Outcome stepped;
};

Followed follow(const test::Sources& sources, engine::Options options = {.threads = 1},
                bool at_any_cost = true) {
  const Image image = test::build(sources);
  options.trial.any_rows = at_any_cost;
  const engine::Outcome fast = engine::run(image, sources.setup, options);
  engine::Outcome slow = engine::run(
      image, sources.setup, {.threads = 1, .max_cycles = options.max_cycles, .every_cycle = true});
  EXPECT_EQ(slow.skipping.rows.followers, 0);
  std::string differences = test::differences(image, fast, slow);
  slow.memories.reset();  // They must not outlive the image.
  return {std::move(differences), fast.skipping.rows, std::move(slow)};
}

TEST(LikeRows, ChangeNothingInRandomPrograms) {
  const unsigned seeds = is_full_run() ? 10'000 : 150;
  std::map<engine::Ending, unsigned> followed;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const test::Sources sources = test::random_comb(seed);
    engine::Options options{.threads = seed % 3 == 0 ? 2 : 1};
    if (seed % 7 == 0) options.max_cycles = 500 + seed % 1000;
    const auto [differences, rows, stepped] = follow(sources, options);
    ASSERT_EQ(differences, "") << "seed " << seed << '\n'
                               << sources.layout << sources.files.at("main.w");
    if (rows.followers > 0) ++followed[stepped.ending];
  }
  EXPECT_GT(followed[engine::Ending::finished], seeds / 4);
  EXPECT_GT(followed[engine::Ending::deadlock], 0);
}

TEST(LikeRows, ChangeNothingInVectorOperations) {
  const unsigned seeds = is_full_run() ? 3000 : 100;
  unsigned followed = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    Image image = test::random_operations(seed, 1);
    // With no links between rows, what is sent that way is never received.
    image.machine.fabric.wrap_x = image.machine.fabric.wrap_y = 0;
    for (TileKind& kind : image.kinds) {
      std::erase_if(kind.routes, [](const Route& route) {
        return number(route.color) >= test::first_linked_socket + 2 * number(Port::up);
      });
    }
    const engine::Outcome fast =
        engine::run(image, {}, {.threads = 1, .trial = {.any_rows = true}});
    ASSERT_EQ(test::differences(image, fast, engine::run(image, {}, {.every_cycle = true})), "")
        << "seed " << seed;
    followed += fast.skipping.rows.followers > 0 ? 1 : 0;
  }
  EXPECT_GT(followed, seeds / 10);
}

/// A word goes up the first column, and then along each row. Rows get it at different times.
test::Sources relay(const std::string& before, const std::string& after = "", int rows = 9) {
  return {.layout = fmt::format(R"(
            let up = color()  let out = color()
            let g = rect(0 0 4 {0})
            g : union(paint(tile(0 0) up [C>U])  paint(rect(0 1 1 {0} - 2) up [D>CU])
                      paint(tile(0 {0} - 1) up [D>C])
                      paint(rect(0 0 1 {0}) out [C>R])  paint(rect(1 0 3 {0}) out [L>CR]))
            g : code('main [up:up out:out]))",
                                rows),
          .files = {{"main.w", fmt::format(R"(
            xp ids[2] address(0x7c45); u16 counter[3] address(0x7b30), control[1] address(0x7b34);
            sp socket up, out; sp v, a[8]; xp x, y, odd_one; u16 time;
            main {{
              y = ids[0]; x = ids[1]; odd_one = (x == 2) * (y == 4); v = y + 1;
              {}
              ∀pass in [0, 3) phase "trip" {{
                if (x > 0) v += out[];
                else {{ if (y == 0) up[] <- v; else v += up[]; out[] <- v; ∀i in [0, 99) v += 1; }}
              }}
              {}
            }})",
                                           before, after)}}};
}

TEST(LikeRows, FollowWithALagThatShowsInWaitsPhasesAndLosses) {
  const auto [differences, rows, stepped] = follow(relay(""));
  EXPECT_EQ(differences, "");
  EXPECT_EQ(rows.followers, 3 * 9);
  EXPECT_LT(stepped.phases.at(0).total.min, stepped.phases.at(0).total.max);
  EXPECT_EQ(stepped.losses.size(), 9);
}

TEST(LikeRows, ShowTheirLagInTheCycleCounter) {
  const auto [differences, rows, stepped] = follow(relay("control[0] = 4;", "time = counter[0];"));
  EXPECT_EQ(differences, "");
  EXPECT_GT(rows.followers, 0);
}

TEST(LikeRows, AreSteppedIfTheLimitCutsTheRunShort) {
  const Cycle cycles = follow(relay("")).stepped.cycles;
  for (Cycle limit = cycles - 3; limit < cycles + 12; ++limit) {
    const Followed followed = follow(relay(""), {.threads = 1, .max_cycles = limit});
    EXPECT_EQ(followed.differences, "") << limit;
    EXPECT_TRUE(limit >= cycles || followed.rows.obstacle == Obstacle::end_in_sight) << limit;
  }
}

// Only one PE of one row differs, and that row has no stand-in.
TEST(LikeRows, AreSteppedIfOneFailsAGuardAndGoWrongWithoutIt) {
  for (const auto& [twist, door] : {std::pair{"if (odd_one) ∀i in [0, 8) a[i] += v;", Door::branch},
                                    {"a[odd_one] = v;", Door::steering},
                                    {"∀i in [0, 2 + 5 * odd_one) a[i] = v;", Door::steering},
                                    {"control[0] = 4 * odd_one; time = counter[0];", Door::signal},
                                    {"time = 7 / (1 - odd_one);", Door::divisor},
                                    {"assert(1 - odd_one);", Door::assertion}}) {
    const test::Sources sources = relay("", twist);
    const Followed guarded = follow(sources);
    EXPECT_EQ(guarded.differences, "") << twist;
    EXPECT_EQ(guarded.rows.followers, 0) << twist;
    EXPECT_NE(follow(sources, {.threads = 1, .trial = {.unguarded = door}}).differences, "")
        << twist;
  }
}

// In the rehearsal every row sends the trunk the values of row 0.
TEST(LikeRows, AreSteppedIfTheirValuesSteerTheTrunk) {
  const test::Sources sources{.layout = R"(
      let in = color()  let up = color()  let g = rect(0 0 2 6)
      g : union(paint(rect(1 0 1 6) in [C>L])  paint(rect(0 0 1 6) in [R>C])
                paint(rect(0 0 1 5) up [C>U]))
      g : code('main [in:in]))",
                              .files = {{"main.w", R"(
      xp ids[2] address(0x7c45); xp socket in; xp n;
      main { if (ids[1] > 0) in[] <- ids[0]; else { n = in[]; while (n > 0) n = n - 1; } })"}}};
  const Followed followed = follow(sources);
  EXPECT_EQ(followed.differences, "");
  EXPECT_EQ(followed.rows.obstacle, Obstacle::turned);
}

TEST(LikeRows, AreSteppedIfAKernelPrintsOrFaults) {
  for (const auto& [statement, obstacle] : {std::pair{R"(if (y == 4) print(v);)", Obstacle::prints},
                                            {"a[x * 4] = v;", Obstacle::faults}}) {
    const Followed followed = follow(relay("", statement));
    EXPECT_EQ(followed.differences, "") << statement;
    EXPECT_EQ(followed.rows.obstacle, obstacle) << statement;
  }
}

/// The first column is the trunk. It sends along each row on `out`, and hears from it on `in`.
test::Sources comb(int width, int height, const std::string& statements) {
  return {.layout = fmt::format(R"(
            let in = color()  let out = color()  let up = color()  let g = rect(0 0 {0} {1})
            g : union(paint(rect(1 0 1 {1}) in [C>L])  paint(rect(0 0 1 {1}) in [R>C])
                      paint(rect(0 0 1 {1}) out [C>R])  paint(rect(1 0 {0} - 1 {1}) out [L>CR|R ; L>C])
                      paint(rect(0 0 1 {1} - 1) up [C>U]))
            g : code('main [in:in out:out]))",
                                width, height),
          .files = {{"main.w", fmt::format(R"(
            xp ids[2] address(0x7c45); u16 control[1] address(0x7b34);
            sp socket in, out; sp v, a[800]; xp x, y, n;
            main {{ y = ids[0]; x = ids[1]; {} }})",
                                           statements)}}};
}

std::optional<Obstacle> obstacle_in(const test::Sources& sources) {
  const Followed followed = follow(sources, {.threads = 1}, false);
  EXPECT_EQ(followed.differences, "");
  return followed.rows.obstacle;
}

constexpr auto stream =
    "if (x == 0) ∀i in [0, 100) out[] <- a[i]; else ∀i in [0, 100) a[i] <- out[];";

TEST(LikeRows, AreFollowedOnlyWhereThatPays) {
  EXPECT_GT(follow(comb(40, 64, stream), {.threads = 1}, false).rows.followers, 0);
  EXPECT_EQ(obstacle_in(comb(40, 64, "∀i in [0, 800) a[i] += y;")), Obstacle::slow);
  EXPECT_EQ(
      obstacle_in(comb(40, 64, "∀pass in [0, 999) { if (x == 0) out[] <- v; else v += out[]; }")),
      Obstacle::repeats);
  EXPECT_EQ(
      obstacle_in(comb(
          40, 64, fmt::format("control[0] = 4; if (x == 0) while (n < y) n += 1; {}", stream))),
      Obstacle::unlike_inputs);
}

// The rows that wait have started their counters, so each cycle of that wait would be remembered.
TEST(LikeRows, AreNotFollowedThroughALongWaitWithTheCounterOn) {
  const std::string slow_start =
      "if (x == 0 && y == 0) ∀k in [0, 300) ∀i in [0, 800) a[i] = a[i] / 3;";
  const test::Sources sources =
      comb(20, 64, "control[0] = 4;" + slow_start + "if (x == 0) out[] <- v; else v = out[];");
  EXPECT_EQ(follow(sources).rows.obstacle, Obstacle::memory);
  EXPECT_NE(obstacle_in(sources), std::nullopt);
}

// The guards would find this out too, but only after a rehearsal that never ends.
TEST(LikeRows, AreFoundToDifferAsSoonAsTwoOfThemDo) {
  const test::Sources late =
      comb(4, 9, "if (x == 1) { ∀k in [0, 2) ∀i in [0, 800) a[i] += 1; if (y == 0) in[] <- v; }");
  const test::Sources endless = comb(4, 9, "forever { if (y == 0) n += 1; v += 1; }");
  for (const test::Sources& sources : {late, endless}) {
    const Followed followed = follow(sources, {.threads = 1, .max_cycles = 5000});
    EXPECT_EQ(followed.differences, "");
    EXPECT_EQ(followed.rows.obstacle, Obstacle::turned);
  }
}

// In odd rows the switches turn, so that the value reaches only the first PE.
TEST(LikeRows, PartWhenTheyAreSentDifferentControlWavelets) {
  const Followed followed = follow(comb(4, 9, R"(
    if (x > 0) { v = out[]; v = out[]; }
    else if (y & 1) { out[] <- control(advance); out[] <- v; }
    else { out[] <- control(none); out[] <- v; })"));
  EXPECT_EQ(followed.differences, "");
  EXPECT_GT(followed.rows.followers, 0);
  EXPECT_EQ(followed.stepped.ending, engine::Ending::deadlock);
}

TEST(LikeRows, MayEachNeedTheValuesOfTheLast) {
  const Followed followed = follow({.layout = R"(
      let on = color()  let back = color()  let up = color()  let far = color()  let g = rect(0 0 2 9)
      g : colorpair(up far)
      g : union(paint(rect(0 0 1 9) on [C>R])  paint(rect(1 0 1 9) on [L>C])
                paint(rect(1 0 1 9) back [C>L])  paint(rect(0 0 1 9) back [R>C])
                paint(rect(0 0 1 9) far [CXU|U])  paint(rect(0 0 1 9) up [D|DXC]))
      g : code('main [on:on back:back up:up]))",
                                    .files = {{"main.w", R"(
      xp ids[2] address(0x7c45); sp socket on, back, up; sp v;
      main {
        if (ids[1] == 1) { v = on[]; back[] <- v * 3 + ids[0]; }
        else { if (ids[0] > 0) v = up[]; on[] <- v; v = back[]; if (ids[0] < 8) up[] <- v; }
      })"}}});
  EXPECT_EQ(followed.differences, "");
  EXPECT_EQ(followed.rows.followers, 9);
}

TEST(LikeRows, AreGivenUpWhenTheRunIsToldToStop) {
  const std::atomic<bool> stop = true;
  const engine::Outcome outcome =
      engine::run(test::build(comb(40, 64, stream)), {}, {.threads = 1, .stop = &stop});
  EXPECT_EQ(outcome.ending, engine::Ending::interrupted);
}

}  // namespace
}  // namespace weft
