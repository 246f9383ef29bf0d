// Every operation, reduction and root, as `weft collective` runs them and as a program calls them.
#include <gtest/gtest.h>

#include "api/internal.hpp"
#include "collectives/requests.hpp"
#include "commands/collective/model/costs.hpp"
#include "support/dice.hpp"
#include "support/plain_stepper.hpp"

namespace weft::commands {
namespace {

using enum Algorithm;
using enum Operation;

void expect_right(const CollectiveRequest& request) {
  SCOPED_TRACE(describe(request));
  const CollectiveResult result = run_collective(request);
  EXPECT_TRUE(result.correct);
  EXPECT_GE(result.cycles, result.model.lower_bound);
  for (const Diagnostic& said : result.run.diagnostics) ADD_FAILURE() << said.message;
}

Cycle cycles_of(const CollectiveRequest& request, std::vector<std::string> tunings = {}) {
  const CollectiveResult result = run_collective(on_machine(request, "wse3", std::move(tunings)));
  EXPECT_TRUE(result.correct) << describe(request);
  return result.cycles;
}

class EveryOperation : public testing::TestWithParam<Operation> {};

INSTANTIATE_TEST_SUITE_P(Collectives, EveryOperation,
                         testing::Values(reduce, broadcast, allreduce, all_gather, reduce_scatter,
                                         all_to_all, barrier));

TEST_P(EveryOperation, IsRightOnAwkwardGridsWithAnyRootUnderAnyTiming) {
  const Operation operation = GetParam();
  const bool combines =
      operation == reduce || operation == allreduce || operation == reduce_scatter;
  test::Dice dice(static_cast<unsigned>(operation));
  for (const Algorithm algorithm : algorithms_of(operation)) {
    for (const Extent grid :
         {Extent{1, 1}, {2, 1}, {1, 2}, {1, 7}, {9, 1}, {2, 2}, {3, 5}, {7, 4}}) {
      CollectiveRequest request = on_machine(
          {.operation = operation,
           .algorithm = algorithm,
           .grid = grid,
           .length = dice.between(1, dice.one_in(2) ? 9 : 200),
           .reduction = static_cast<Reduction>(combines ? dice.between(0, 2) : 0),
           .root = {dice.between(0, grid.columns - 1), dice.between(0, grid.rows - 1)}},
          dice.pick({"wse2", "wse3"}),
          {dice.pick({"fabric.link_width=1", "fabric.link_width=1", "fabric.link_width=4"}),
           dice.pick({"fabric.wrap_x=0", "fabric.wrap_x=1"}),
           dice.pick({"fabric.wrap_y=0", "fabric.wrap_y=1"})});
      request.settings.shakes = 1;
      expect_right(request);
    }
  }
}

TEST(Roots, EveryPeOfAGridCanBeOne) {
  for (const Algorithm algorithm : {tree, snake, in_router}) {
    for (int pe = 0; pe < 4 * 3; ++pe) {
      for (const Operation operation : {reduce, broadcast}) {
        expect_right(on_machine({.operation = operation,
                                 .algorithm = algorithm,
                                 .grid = {4, 3},
                                 .length = 5,
                                 .root = {pe % 4, pe / 4}},
                                "wse3"));
      }
    }
  }
}

TEST(Rings, AreRightOnBothSidesOfEachChoiceOfLapWithTheSmallestBuffers) {
  constexpr int pes = 3;
  for (const int limit : {6 * pes, 24 * pes * pes, 88 * pes}) {
    for (const int length : {limit - 1, limit}) {
      expect_right(on_machine(
          {.algorithm = ring, .grid = {pes, 1}, .length = length}, "wse3",
          {"fabric.buffer=1", "ramp.buffer=1", "core.input_queues=2", "core.output_queues=2"}));
      CollectiveRequest shaken =
          on_machine({.algorithm = ring, .grid = {2, pes}, .length = length}, "wse3");
      shaken.settings.shakes = 2;
      expect_right(shaken);
    }
  }
  expect_right(on_machine(
      {.algorithm = ring, .grid = {pes, 1}, .length = 6 * pes - 1}, "wse3",
      {"fabric.buffer=1", "ramp.buffer=1", "core.input_queues=1", "core.output_queues=1"}));
}

TEST(Rings, SendTogetherTheLongestChunksThatTheMachineHolds) {
  const std::vector<std::vector<std::string>> machines{
      {},
      {"core.input_queues=8,1,1,1,1,1", "core.output_queues=8,1,1,1,1,1"},
      {"core.input_queues=1,8,8,8,8,8", "fabric.buffer=1"},
      {"fabric.link_width=4"},
      {"fabric.link_width=4", "ramp.width=4"},
      {"fabric.hop_cycles=5", "ramp.latency=6", "fabric.wrap_x=1"}};
  for (const char* machine : {"wse2", "wse3"}) {
    for (const auto& tunings : machines) {
      const int chunk = CollectiveCosts(load_machine(machine, tunings)).buffered_chunk();
      for (const Extent grid : {Extent{2, 1}, {5, 1}, {3, 3}}) {
        for (const int length : {chunk * grid.columns - 1, chunk * grid.columns,
                                 chunk * static_cast<int>(grid.area()) - grid.rows}) {
          CollectiveRequest request =
              on_machine({reduce_scatter, ring, grid, length}, machine, tunings);
          request.settings.shakes = 1;
          expect_right(request);
        }
      }
    }
  }
}

TEST(Rings, HaveNoCliffWhereOnlyTheSmallestBuffersWouldBeFull) {
  EXPECT_LE(cycles_of({allreduce, ring, {16, 1}, 96}),
            cycles_of({allreduce, ring, {16, 1}, 95}) + 5);
}

TEST(Rings, ThatDoNotFitTheMachineGiveWayToThePlainOne) {
  for (const auto& [grid, tuning] :
       {std::pair{Extent{4, 4}, "fabric.colors=8"}, {{3, 3}, "core.input_queues=4,4"}}) {
    CollectiveRequest request = on_machine({allreduce, ring, grid, 100}, "wse3", {tuning});
    const CollectiveResult result = run_collective(request);
    EXPECT_TRUE(result.correct) << tuning;
    EXPECT_EQ(result.ring, RingKernel::plain) << tuning;
    request.reduction = Reduction::max;  // Which ring.w cannot do.
    EXPECT_THROW(run_collective(request), Error) << tuning;
  }
  EXPECT_EQ(run_collective({allreduce, ring, {4, 4}, 100}).ring, RingKernel::fast);
}

TEST(Rings, SaveTheWayBackWhereTheEdgesAreJoined) {
  constexpr int hops_saved = 20 - 2;
  // Chunks of 30 go one behind another, which takes the way back once.
  const CollectiveRequest row{reduce_scatter, ring, {20, 1}, 600};
  const CollectiveRequest column{reduce_scatter, ring, {1, 20}, 600};
  EXPECT_EQ(cycles_of(row) - cycles_of(row, {"fabric.wrap_x=1"}), 2 * hops_saved);
  EXPECT_EQ(cycles_of(column) - cycles_of(column, {"fabric.wrap_y=1"}), 2 * hops_saved);
  EXPECT_EQ(cycles_of(row), cycles_of(row, {"fabric.wrap_y=1"}));
}

TEST(InRouter, CostsOnlyHopsForMorePesAndOneCycleForEachValue) {
  const auto cycles = [](int pes, int length) {
    return cycles_of({allreduce, in_router, {pes, 1}, length});
  };
  EXPECT_EQ(cycles(41, 1) - cycles(40, 1), 2 * 2);
  EXPECT_NEAR(cycles(8, 2000) - cycles(8, 1000), 1000, 2);
}

TEST(Auto, FallsBackToATreeWhereARingDoesNotFit) {
  const CollectiveRequest request{allreduce, automatic, {2, 1}, 4000};
  EXPECT_EQ(run_collective(on_machine(request, "wse3")).algorithm, ring);
  const CollectiveResult result =
      run_collective(on_machine(request, "wse3", {"core.microthreads=1"}));
  EXPECT_EQ(result.algorithm, automatic);
  EXPECT_TRUE(result.correct);
}

TEST(Auto, FallsBackToTheChainWhereRoutersHaveNoSwitches) {
  const CollectiveResult result = run_collective(
      on_machine({allreduce, automatic, {6, 1}, 30}, "wse3", {"fabric.switch_positions=1"}));
  EXPECT_EQ(result.algorithm, chain);
  EXPECT_TRUE(result.correct);
}

TEST(Auto, HidesNoErrorButThatOfABudget) {
  CollectiveRequest request{allreduce, automatic, {2, 1}, 4000};
  request.settings.compile.texts["collectives/timed/rings.w"] = "not a kernel";
  EXPECT_THROW(compile_collective(request), Error);
}

TEST(Auto, IsAsFastAsAnyOtherAlgorithmOnAGridOrWithARootInside) {
  const auto rooted = [](CollectiveRequest request, Coord root, const char* machine) {
    request.root = root;
    return on_machine(request, machine);
  };
  for (CollectiveRequest request : {rooted({reduce, snake, {3, 3}, 2048}, {}, "wse3"),
                                    rooted({allreduce, snake, {8, 8}, 1024}, {}, "wse2"),
                                    rooted({reduce, two_phase, {12, 1}, 17}, {6, 0}, "wse3"),
                                    rooted({allreduce, chain, {28, 1}, 79}, {9, 0}, "wse2"),
                                    rooted({allreduce, chain, {9, 9}, 20}, {4, 4}, "wse3")}) {
    const Cycle by_name = run_collective(request).cycles;
    request.algorithm = automatic;
    EXPECT_LE(run_collective(request).cycles, by_name) << describe(request);
  }
}

// Each library's kernel is replaced by one that does nothing.
TEST(Checks, NoticeAnOperationThatWasNotDone) {
  for (const Operation operation :
       {reduce, broadcast, barrier, all_gather, reduce_scatter, all_to_all}) {
    CollectiveRequest request{.operation = operation,
                              .algorithm = operation == reduce_scatter ? ring : automatic,
                              .grid = {3, 1},
                              .length = 6,
                              .root = {1, 0}};
    for (const char* name : {"rooted", "rings", "all_to_all"}) {
      request.settings.compile.texts[fmt::format("collectives/timed/{}.w", name)] =
          "i32 param N; sp values[N];";
    }
    const CollectiveResult result = run_collective(request);
    EXPECT_FALSE(result.correct) << to_string(operation);
    EXPECT_TRUE(result.run.differs) << to_string(operation);
  }
}

/// Six rounds of `calls` on W by H PEs at (3, 2). The length `n` changes from round to round, the
/// PEs dawdle by different amounts, and v[k] starts as me + k + round.
Program calling_program(std::string_view library, std::string_view calls, std::string_view layout,
                        Extent grid, int length) {
  CompileOptions options;
  options.tunings = {"fabric.adder=1"};
  options.texts["calls.w"] = fmt::format(R"(
    import "collectives/{}";
    xp param W, H, N;
    xp y[1] address(0x7c45), x[1] address(0x7c46);
    sp v[N + W * H], spare[N + W * H], waste;
    xp rounds;
    ∀round in [0, 6) {{
      i32 me = (y[0] - 2) * W + x[0] - 3, pes = W * H, n = 1 + (N - 1) * (round % 3) * (round % 3) / 4;
      ∀i in [0, (me * 7 + round) % 5 * 9) waste = waste * waste + waste * waste;
      ∀k in [0, n) v[k] = me + k + round;
      {}
      rounds += 1;
    }})",
                                         library, calls);
  options.parameters = {{"W", std::to_string(grid.columns)},
                        {"H", std::to_string(grid.rows)},
                        {"N", std::to_string(length)}};
  return Program::from_text(layout, options);
}

void expect_repeatable(std::string_view library, std::string_view calls, std::string_view layout) {
  for (const auto& [grid, length] : {std::pair{Extent{5, 3}, 40}, {{6, 1}, 9}, {{2, 3}, 600}}) {
    SCOPED_TRACE(fmt::format("{}x{}, length {}", grid.columns, grid.rows, length));
    const Program program = calling_program(library, calls, layout, grid, length);
    const Simulation simulation(program);
    for (RunOptions options{.threads = 1, .strict = true}; options.shake != 4U;
         options.shake = options.shake.value_or(0) + 1) {
      const Result result = simulation.run(options);
      ASSERT_EQ(result.status(), Status::finished) << result.diagnostics().back().message;
      EXPECT_EQ(result.get("rounds").values<std::int16_t>(),
                std::vector<std::int16_t>(grid.area(), 6));
    }
    if (length > 100) continue;
    EXPECT_EQ(test::differences_from_plain(image_of(program)), "");
  }
}

std::string rooted_layout(std::string_view algorithm) {
  return fmt::format(R"(
    include "collectives/rooted.paint"
    define rooted_code(pes row_role column_role row_short_side column_short_side) {{
      code(pes 'calls [ROW_SHORT_SIDE:row_short_side COLUMN_SHORT_SIDE:column_short_side
                       W:W H:H N:N ROW_ROLE:row_role COLUMN_ROLE:column_role row_even:row_even
                       row_odd:row_odd column_even:column_even column_odd:column_odd fanout:fanout])
    }}
    place(name(rooted_grid('{}, W, H, N, W // 2, H // 2) 'grid) 3 2))",
                     algorithm);
}

TEST(Libraries, ReductionsCanBeCalledAgainAnywhere) {
  for (const char* algorithm : {"star", "tree", "auto", "snake"}) {
    SCOPED_TRACE(algorithm);
    expect_repeatable("reductions", R"(
      if (round % 2 == 0) reduce(v, n, MAX); else allreduce(v, n, MIN);
      if (round == 4) broadcast(v, n);
      if (round % 2 == 1) ∀k in [0, n) assert(v[k] == k + round);
      else if (round == 4 || me == H / 2 * W + W / 2) ∀k in [0, n) assert(v[k] == pes - 1 + k + round);
      if (round == 3) { sp arrived = barrier(); assert(arrived == pes); })",
                      rooted_layout(algorithm));
  }
}

TEST(Libraries, ARootIsToldItsShorterSidesByName) {
  expect_repeatable("reductions", R"(
    xp is_root_column = x[0] - 3 == W / 2;
    assert(ROW_SHORT_SIDE == (is_root_column ? (W - 1) / 2 : 0));
    assert(COLUMN_SHORT_SIDE == (me == H / 2 * W + W / 2 ? (H - 1) / 2 : 0));
    allreduce(v, n, SUM);)",
                    rooted_layout("star"));
}

TEST(Libraries, RingsCanBeCalledAgainAnywhere) {
  expect_repeatable("rings", R"(
    let own in [chunk_start(n), chunk_end(n));
    if (round < 2) {
      reduce_scatter(v, n, MAX);
      ∀own assert(v[own] == pes - 1 + own + round);
    } else if (round < 5) {
      ∀own v[own] = -own - round;
      all_gather(v, n);
      ∀k in [0, n) assert(v[k] == -k - round);
    } else {
      ring_allreduce(v, n, SUM);
      ∀k in [0, n) assert(v[k] == pes * (pes - 1) / 2 + pes * (k + round));
    })",
                    R"(
    include "collectives/rings.paint"
    define rings_code(pes row_part column_part) {
      code(pes 'calls [W:W H:H N:N GRID_COLUMNS:W GRID_ROWS:H GRID_X:3 GRID_Y:2
           ROW_PART:row_part COLUMN_PART:column_part
           row_onward:row_onward row_back:row_back column_onward:column_onward column_back:column_back
           bus_right:bus_right bus_left:bus_left bus_up:bus_up bus_down:bus_down])
    }
    place(name(rings_grid(W H) 'grid) 3 2))");
}

TEST(Libraries, AllToAllCanBeCalledAgainAnywhere) {
  expect_repeatable("all_to_all", R"(
    all_to_all(v, spare, n);
    i32 first = chunk_start(n), size = chunk_end(n) - first;
    ∀pe in [0, pes) ∀k in [0, size) assert(v[pe * size + k] == pe + first + k + round);)",
                    R"(
    include "collectives/all_to_all.paint"
    all_to_all_routes(W H)
      : code('calls [W:W H:H N:N GRID_COLUMNS:W GRID_ROWS:H GRID_X:3 GRID_Y:2
                     pass_right:pass_right pass_left:pass_left pass_up:pass_up pass_down:pass_down])
      : name('grid) : place(3 2))");
}

std::string in_router_layout(std::string_view reduction) {
  return fmt::format(R"(
    include "collectives/in_router.paint"
    define in_router_code(pes role reduction) {{
      code(pes 'calls [W:W H:H N:N PLACE:role ROUTER_REDUCTION:reduction
                       to_root:to_root from_root:from_root])
    }}
    place(name(in_router_grid(W, H, '{}, W // 2, H // 2) 'grid) 3 2))",
                     reduction);
}

TEST(Libraries, InRouterCanBeCalledAgainAnywhere) {
  expect_repeatable("in_router", R"(
    if (round == 2) reduce_in_routers(v, n); else allreduce_in_routers(v, n);
    if (round != 2 || PLACE == PLACE_ROOT)
      ∀k in [0, n) assert(v[k] == pes * (pes - 1) / 2 + pes * (k + round));
    if (round == 3) { sp arrived = barrier_in_routers(); assert(arrived == pes); })",
                    in_router_layout("sum"));
}

TEST(Libraries, InRouterTakesItsReductionFromTheLayoutAlone) {
  expect_repeatable("in_router",
                    "allreduce_in_routers(v, n); ∀k in [0, n) assert(v[k] == pes - 1 + k + round);",
                    in_router_layout("max"));
  expect_repeatable("in_router",
                    "allreduce_in_routers(v, n); ∀k in [0, n) assert(v[k] == k + round);",
                    in_router_layout("min"));
}

TEST(Libraries, ABarrierInRoutersRefusesRoutesThatCannotCount) {
  const Result result = Simulation(calling_program("in_router", "barrier_in_routers();",
                                                   in_router_layout("max"), {3, 2}, 1))
                            .run({.threads = 1});
  ASSERT_NE(result.status(), Status::finished);
  EXPECT_NE(result.diagnostics().back().message.find("its routes must sum"), std::string::npos);
}

TEST(Libraries, NoPeLeavesABarrierBeforeTheLastHasCome) {
  constexpr std::string_view late_comer = R"(
    if (round == 0) {
      u16 control[1] address(0x7b34), clock[3] address(0x7b30);
      control[0] = 4;
      if (me == N - 1) while (clock[0] < 3000) waste = 0;
      barrier();
      assert(clock[0] > 2500);  // The PEs have started their clocks within 500 cycles.
    })";
  for (int late = 0; late < 5 * 3; late += 2) {
    const Result result = Simulation(calling_program("reductions", late_comer,
                                                     rooted_layout("auto"), {5, 3}, late + 1))
                              .run({.threads = 1});
    EXPECT_EQ(result.status(), Status::finished) << late;
  }
}

}  // namespace
}  // namespace weft::commands
