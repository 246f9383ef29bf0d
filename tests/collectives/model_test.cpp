// The models against the published forms, and against runs. WEFT_FULL=1 widens the surveys, which
// print their worst cases.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "collectives/requests.hpp"
#include "support/dice.hpp"

namespace weft::commands {
namespace {

using enum Algorithm;
using enum Operation;

constexpr std::array surveyed_operations{allreduce, reduce,     reduce_scatter, all_gather,
                                         broadcast, all_to_all, barrier};

bool is_full() {
  const char* full = std::getenv("WEFT_FULL");
  return full != nullptr && *full != '\0';
}

/// Evenly spread over the logarithm.
int size_up_to(int least, int most, test::Dice& dice) {
  constexpr int steps = 1000;
  return static_cast<int>(
      std::lround(least * std::pow(1.0 * most / least, 1.0 * dice.between(0, steps) / steps)));
}

/// Runs every algorithm of an operation, and holds each model and the choice among them to account.
class Survey {
 public:
  /// A run whose wavelets would make more hops than the `budget` is left out.
  explicit Survey(double budget) : budget_(budget) {}

  void add(Operation operation, int pes, int length, const std::string& machine,
           const std::vector<std::string>& tunings = {}) {
    add(operation, {pes, 1}, {}, length, machine, tunings);
  }

  void add(Operation operation, Extent grid, Coord root, int length, const std::string& machine,
           const std::vector<std::string>& tunings = {}) {
    const std::int64_t pes = grid.area();
    std::optional<Cycle> by_auto;
    std::vector<std::pair<Cycle, Cycle>> modelled_and_real;
    CollectiveRequest request;
    for (const Algorithm algorithm : algorithms_of(operation)) {
      const bool is_another =
          operation == all_gather || operation == all_to_all || operation == broadcast;
      // On one row a snake is the chain.
      if ((algorithm == snake && grid.rows == 1) || (is_another && algorithm != automatic))
        continue;
      request = on_machine({operation, algorithm, grid, length}, machine, tunings);
      request.root = root;
      const bool is_quadratic = algorithm == star || operation == all_to_all;
      if (1.0 * pes * request.values() * (is_quadratic ? pes / 2 : 1) > budget_) continue;
      const CollectiveResult result = measure(request);
      if (algorithm == automatic) by_auto = result.cycles;
      // It needs another machine, and wins wherever it can run.
      if (algorithm != in_router)
        modelled_and_real.emplace_back(result.model.cycles, result.cycles);
    }
    if (modelled_and_real.empty()) return;
    const Cycle least_model = std::ranges::min(modelled_and_real).first;
    const Cycle best =
        std::ranges::min(modelled_and_real, {}, &std::pair<Cycle, Cycle>::second).second;
    EXPECT_LE(by_auto.value_or(best), 1.05 * best) << "auto, beside " << describe(request);
    for (const auto& [model, cycles] : modelled_and_real) {
      if (model != least_model) continue;
      const double loss = 1.0 * cycles / best - 1;
      EXPECT_LE(loss, 0.05) << describe(request);
      worst_pick_ = std::max(worst_pick_, {loss, describe(request)});
    }
  }

  void print() const {
    fmt::print("{} runs\nworst model, {:.1f}%: {}\nworst pick, {:.1f}%: {}\n", runs_,
               100 * worst_model_.first, worst_model_.second, 100 * worst_pick_.first,
               worst_pick_.second);
  }

  CollectiveResult measure(const CollectiveRequest& request) {
    CollectiveResult result = run_collective(request);
    ++runs_;
    EXPECT_TRUE(result.correct) << describe(request);
    EXPECT_GE(result.cycles, result.model.lower_bound) << describe(request);
    const auto miss = static_cast<double>(std::abs(result.cycles - result.model.cycles));
    if (miss <= 20) return result;
    const double error = miss / static_cast<double>(std::min(result.cycles, result.model.cycles));
    EXPECT_LE(error, 0.15) << describe(request) << ": " << result.cycles << " cycles, modelled as "
                           << result.model.cycles;
    worst_model_ = std::max(worst_model_, {error, describe(request)});
    return result;
  }

 private:
  double budget_;
  int runs_ = 0;
  std::pair<double, std::string> worst_model_;
  std::pair<double, std::string> worst_pick_;
};

class ModelsOn : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Collectives, ModelsOn, testing::Values("wse2", "wse3"));

TEST_P(ModelsOn, RowsOfAnyLengthAreCloseAndPickWell) {
  Survey survey(is_full() ? 5e6 : 1e5);
  test::Dice dice(std::string_view(GetParam()).back() + 100);
  for (int trial = 0; trial < (is_full() ? 280 : 28); ++trial) {
    survey.add(surveyed_operations[trial % surveyed_operations.size()], size_up_to(2, 512, dice),
               size_up_to(1, 4096, dice), GetParam());
  }
  for (const int pes : {2, 512}) {
    for (const int length : {1, 4096}) survey.add(allreduce, pes, length, GetParam());
  }
  survey.print();
}

TEST_P(ModelsOn, GridsWithAnyRootAreCloseAndPickWell) {
  Survey survey(1e5);
  test::Dice dice(std::string_view(GetParam()).back() + 100);
  for (int trial = 0; trial < (is_full() ? 120 : 18); ++trial) {
    const int rows = dice.one_in(3) ? 1 : size_up_to(2, 12, dice);
    const Extent grid{size_up_to(2, rows == 1 ? 64 : 12, dice), rows};
    const Coord root = dice.one_in(4)
                           ? Coord{}
                           : Coord{dice.between(0, grid.columns - 1), dice.between(0, rows - 1)};
    survey.add(surveyed_operations[trial % 3], grid, root, size_up_to(1, 2048, dice), GetParam());
  }
  survey.print();
}

TEST_P(ModelsOn, ThePlainRingIsClose) {
  Survey survey(1e5);
  for (const int pes : {2, 5, 24}) {
    for (const int length : {1, pes, 2 * pes, 6 * pes, 7 * pes, 50 * pes}) {
      // Too few for the buses of rings.w.
      const CollectiveRequest request =
          on_machine({allreduce, ring, {pes, 3}, length}, GetParam(), {"fabric.colors=8"});
      EXPECT_EQ(survey.measure(request).ring, RingKernel::plain);
    }
  }
  survey.print();
}

TEST_P(ModelsOn, AnAllreduceInRoutersIsCloseOnANarrowRamp) {
  Survey(1e5).measure(
      on_machine({allreduce, in_router, {4, 4}, 500}, GetParam(), {"ramp.width=1"}));
}

TEST_P(ModelsOn, OtherMachinesAreCloseAndPickWell) {
  const std::vector<std::vector<std::string>> machines{
      {"fabric.link_width=2"},
      {"fabric.link_width=4", "ramp.width=4"},
      {"fabric.wrap_x=1"},
      {"fabric.hop_cycles=5", "fabric.buffer=6"},
      {"ramp.latency=6", "ramp.buffer=6"},
      {"compiler.descriptor_load=0", "compiler.transfer_set_up=0"}};
  Survey survey(1e5);
  test::Dice dice(std::string_view(GetParam()).back() + 100);
  for (int trial = 0; trial < (is_full() ? 126 : 12); ++trial) {
    survey.add(surveyed_operations[trial % surveyed_operations.size()], size_up_to(2, 64, dice),
               size_up_to(1, 2048, dice), GetParam(), machines[trial % machines.size()]);
  }
  survey.print();
}

TEST_P(ModelsOn, ChainsAndStarsAreExact) {
  for (const Algorithm algorithm : {chain, star}) {
    for (const int length : {1, 2, 3, 4, 5, 40}) {
      const CollectiveRequest request =
          on_machine({allreduce, algorithm, {64, 1}, length}, GetParam());
      const CollectiveResult result = run_collective(request);
      EXPECT_EQ(result.cycles, result.model.cycles) << describe(request);
    }
  }
}

// Luczynski and others leave out the start of the first send, and the cycles that switches take.
TEST(CollectiveModel, GivesThePublishedForms) {
  constexpr int p = 512;
  constexpr int n = 4096;
  constexpr int start = 2;
  const auto model = [machine = load_machine("wse2")](Operation operation, Algorithm algorithm,
                                                      Extent grid, std::optional<int> group = {}) {
    return model_of({operation, algorithm, grid, n, group}, machine).cycles;
  };
  EXPECT_EQ(model(broadcast, chain, {p, 1}), start + n + p + 4);
  EXPECT_EQ(model(reduce, chain, {p, 1}), start + n + 6 * (p - 1));
  EXPECT_EQ(model(reduce, snake, {32, 16}), start + n + 6 * (p - 1));
  EXPECT_EQ(model(reduce, chain, {32, 16}), 2 * start + n + 6 * 31 + n + 6 * 15);

  // The first vector makes one hop. A switch turns in a cycle after each, and the first in two.
  EXPECT_EQ(model(reduce, star, {p, 1}), start + n * (p - 1) + 5 + 1 + (p - 1));
  // A leader's vector that waits has taken a buffer's worth of slots, and a switch then turns.
  EXPECT_EQ(model(reduce, two_phase, {p, 1}, 16),
            start + 2 * n + 6 * 15 + (32 - 2) * (16 + 5) + 2 + 2);
  // The root takes nine vectors as in a star, and the subtrees' relays hide behind them.
  EXPECT_EQ(model(reduce, tree, {p, 1}), start + 9 * n + 6 + 9);
}

}  // namespace
}  // namespace weft::commands
