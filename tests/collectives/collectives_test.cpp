#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "api/internal.hpp"
#include "collectives/requests.hpp"
#include "commands/collective/model/costs.hpp"
#include "machine/profile.hpp"
#include "support/dice.hpp"
#include "support/plain_stepper.hpp"

namespace weft::commands {
namespace {

using enum Algorithm;
using enum Operation;

constexpr std::array algorithms{chain, star, tree, two_phase, automatic, ring, snake};

int awkward_size(test::Dice& dice) {
  constexpr std::array sizes{1, 1, 2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 23};
  return sizes[dice.between(0, sizes.size() - 1)];
}

CollectiveRequest random_request(Algorithm algorithm, test::Dice& dice) {
  CollectiveRequest request{
      .operation = algorithm == ring ? allreduce : static_cast<Operation>(dice.between(0, 2)),
      .algorithm = algorithm,
      .grid = {awkward_size(dice), awkward_size(dice)},
      .length = dice.one_in(4) ? dice.between(24, 101) : awkward_size(dice)};
  if (algorithm == two_phase && dice.one_in(2)) request.group = awkward_size(dice);
  request.settings.compile.machine = dice.pick({"wse2", "wse3"});
  request.settings.run = {.threads = 1, .strict = true};
  return request;
}

Cycle reduce_cycles(Algorithm algorithm, int pes, int length, const char* machine = "wse3") {
  CollectiveRequest request{
      .operation = reduce, .algorithm = algorithm, .grid = {pes, 1}, .length = length};
  request.settings.compile.machine = machine;
  const CollectiveResult result = run_collective(request);
  EXPECT_TRUE(result.correct);
  return result.cycles;
}

/// Calls of every kind and of several lengths, with no barrier between them, on PEs that dawdle by
/// different amounts. Each PE checks its own results.
constexpr std::string_view repeating_kernel = R"(
  import "collectives/collectives";
  xp param W, H, N;
  xp y[1] address(0x7c45), x[1] address(0x7c46);
  sp v[N], waste;
  xp rounds;

  ∀round in [0, 6) {
    i32 me = (y[0] - 2) * W + x[0] - 3, pes = W * H, n = 1 + (N - 1) * (round % 3) / 2;
    ∀i in [0, (me * 7 + round) % 5 * 9) waste = waste * waste + waste * waste;
    ∀k in [0, n) v[k] = me + k + round;
    if (round == 5) allreduce_sum(v, n); else reduce_sum(v, n);
    if (round == 3) broadcast(v, n);
    if (me == 0 || round == 3 || round == 5)
      ∀k in [0, n) assert(v[k] == pes * (pes - 1) / 2 + pes * (k + round));
    rounds += 1;
  })";

constexpr std::string_view repeating_layout = R"(
  include "collectives/collectives.paint"
  define collective_code(pes row_role column_role) {
    code(pes 'repeat [W:W H:H N:N ROW_ROLE:row_role COLUMN_ROLE:column_role row_even:row_even
                      row_odd:row_odd column_even:column_even column_odd:column_odd fanout:fanout])
  }
  place(name(collective_grid(ALGORITHM W H N) 'grid) 3 2))";

Program repeating_program(const CollectiveRequest& request) {
  CompileOptions options = request.settings.compile;
  options.texts["repeat.w"] = repeating_kernel;
  options.parameters = {{"ALGORITHM", std::string(to_string(request.algorithm))},
                        {"W", std::to_string(request.grid.columns)},
                        {"H", std::to_string(request.grid.rows)},
                        {"N", std::to_string(request.length)},
                        {"GROUP", std::to_string(request.group.value_or(0))}};
  return Program::from_text(repeating_layout, options);
}

class EveryAlgorithm : public testing::TestWithParam<Algorithm> {
 protected:
  test::Dice dice_{static_cast<unsigned>(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Collectives, EveryAlgorithm, testing::ValuesIn(algorithms));

TEST_P(EveryAlgorithm, IsRightAndSilentAndNeverBeatsTheBound) {
  for (int trial = 0; trial < 40; ++trial) {
    CollectiveRequest request = random_request(GetParam(), dice_);
    if (trial < 4) request.grid = {1 + trial % 2, 1 + trial / 2};
    SCOPED_TRACE(describe(request));
    const CollectiveResult result = run_collective(request);
    EXPECT_TRUE(result.correct);
    EXPECT_GE(result.cycles, result.model.lower_bound);
    for (const Diagnostic& said : result.run.diagnostics) ADD_FAILURE() << said.message;
  }
}

TEST_P(EveryAlgorithm, CanBeCalledAgainAnywhereUnderAnyTiming) {
  for (int trial = 0; trial < 8; ++trial) {
    const CollectiveRequest request = random_request(GetParam(), dice_);
    SCOPED_TRACE(describe(request));
    const Simulation simulation(repeating_program(request));
    for (RunOptions options = request.settings.run; options.shake != 3U;
         options.shake = options.shake.value_or(0) + 1) {
      const Result result = simulation.run(options);
      ASSERT_EQ(result.status(), Status::finished) << result.diagnostics().back().message;
      EXPECT_EQ(result.get("rounds").values<std::int16_t>(),
                std::vector<std::int16_t>(request.grid.area(), 6));
    }
  }
}

TEST_P(EveryAlgorithm, RunsAsOnThePlainStepper) {
  const Program program = repeating_program({.algorithm = GetParam(), .grid = {9, 3}, .length = 5});
  EXPECT_EQ(test::differences_from_plain(image_of(program)), "");
}

TEST_P(EveryAlgorithm, CompilesFewerKernelsThanOneColumnHasPes) {
  const Program program = compile_collective({.algorithm = GetParam(), .grid = {200, 150}}).program;
  EXPECT_LT(image_of(program).kernels.size(), 150U);
}

TEST(Collectives, AChainCostsAHopTwoRampsAndAnAdditionForEachPe) {
  for (const auto& [machine, each] : {std::pair{"wse2", 6}, std::pair{"wse3", 9}}) {
    const auto cycles = [machine](int pes, int length) {
      return reduce_cycles(chain, pes, length, machine);
    };
    EXPECT_EQ(cycles(41, 1) - cycles(40, 1), each) << machine;
    EXPECT_EQ(cycles(140, 64) - cycles(40, 64), 100 * each) << machine;
  }
}

// In ring.w, chunks of up to six values are sent and taken by one thread.
TEST(Collectives, ARingTakesMicrothreadsOnlyForChunksThatTheSmallestBuffersCannotHold) {
  for (const int length : {5 * 6, 5 * 6 + 1, 5 * 7}) {
    const auto status = [length](std::vector<std::string> tunings) {
      CompileOptions options;
      options.tunings = std::move(tunings);
      options.texts["repeat.w"] = R"(
        import "collectives/collectives", id_registers;
        xp param W, H, N;
        sp v[N];
        ∀k in [0, N) v[k] = column_id[0] - 3 + k;
        allreduce_sum(v, N);
        ∀k in [0, N) assert(v[k] == 10 + 5 * k);)";
      options.parameters = {
          {"ALGORITHM", "ring"}, {"W", "5"}, {"H", "1"}, {"N", std::to_string(length)}};
      return Simulation(Program::from_text(repeating_layout, options)).run({}).status();
    };
    EXPECT_EQ(
        status({"fabric.buffer=1", "ramp.buffer=1", "core.input_queues=1", "core.output_queues=1"}),
        Status::finished)
        << length;
    if (length == 5 * 6) {
      EXPECT_EQ(status({"core.microthreads=1"}), Status::finished);
    } else {
      EXPECT_THROW(status({"core.microthreads=1"}), Error) << length;
    }
  }
}

TEST(Collectives, TheTreeWinsShortVectorsAndTheChainLongOnesAndAutoKeepsUp) {
  const Cycle short_tree = reduce_cycles(tree, 256, 1);
  const Cycle long_chain = reduce_cycles(chain, 256, 4096);
  EXPECT_LT(short_tree, reduce_cycles(chain, 256, 1));
  EXPECT_LT(long_chain, reduce_cycles(tree, 256, 4096));
  EXPECT_LE(reduce_cycles(automatic, 256, 1) * 100, short_tree * 105);
  EXPECT_LE(reduce_cycles(automatic, 256, 4096) * 100, long_chain * 105);
}

// The layout finds its tree without a table, and the model by trying every split. Both take a
// switch and a single value to need one cycle, as these tunings make it. The run may then gain the
// start of the first send on the model, or lose the wait for the first switch.
TEST(Collectives, AutoRunsAsFastAsTheBestTreeOfTheDynamicProgram) {
  for (const int ramp : {1, 2, 7}) {
    for (const int length : {1, 2, 9, 50, 300}) {
      CollectiveRequest request{
          .operation = reduce, .algorithm = automatic, .grid = {97, 1}, .length = length};
      request.settings.compile.tunings = {fmt::format("ramp.latency={}", ramp), "scalar.transfer=1",
                                          "compiler.transfer_set_up=0", "vector.transfer_rate=1"};
      const MachineSpec machine = load_machine("wse3", request.settings.compile.tunings);
      const CollectiveResult result = run_collective(request);
      SCOPED_TRACE(fmt::format("ramp {}, length {}", ramp, length));
      EXPECT_GE(result.cycles, result.model.cycles - CollectiveCosts(machine).start(2));
      EXPECT_LE(result.cycles, result.model.cycles + machine.scalar.transfer);
    }
  }
}

TEST(Collectives, AutoIsLaidOutForTheDefaultMachineUnlessToldOtherwise) {
  const MachineSpec machine = load_machine(CompileOptions{}.machine);
  const std::string layout = fmt::format(
      R"(include "collectives/shapes.paint"
         assert(HOP_CYCLES == {} and RELAY_CYCLES == {} and START_CYCLES == {}
                and BUFFER_WAVELETS == {}, "the defaults of shapes.paint are stale")
         tile())",
      machine.fabric.hop_cycles, CollectiveCosts(machine).relay, CollectiveCosts(machine).start(3),
      machine.fabric.buffer);
  EXPECT_NO_THROW(Program::from_text(layout, {}));
}

TEST(Collectives, AWrongSumIsReported) {
  CollectiveRequest request{.operation = reduce, .grid = {2, 1}, .length = 3};
  request.settings.compile.texts["tree.w"] = R"(
    inline function tree_sum(sp v[], i32 n, i32 children, i32 duty, socket below, socket above) {
      if (children > 0) ∀k in [0, n) v[k] <- below[];
      if (duty != DUTY_ROOT) ∀k in [0, n) above[] <- v[k];
    })";
  const CollectiveResult result = run_collective(request);
  EXPECT_FALSE(result.correct);
  EXPECT_TRUE(result.run.differs);
  ASSERT_EQ(result.run.diagnostics.size(), 1U);
  EXPECT_TRUE(result.run.diagnostics[0].code == "collective-wrong");
  EXPECT_EQ(result.run.diagnostics[0].message,
            "value 0 on PE (0, 0) is 4, but the reduce should give 5");
}

}  // namespace
}  // namespace weft::commands
