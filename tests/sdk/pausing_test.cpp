// A run with a host gives the same bits and cycles however it is stepped.
#include <gmock/gmock.h>

#include <bit>

#include "api/internal.hpp"
#include "engine/session.hpp"
#include "support/plain_stepper.hpp"

namespace weft {
namespace {

using Kind = HostCall::Kind;
constexpr int width = 3;
constexpr int height = 12;
constexpr int patience = 1 << 16;

class Pausing : public testing::TestWithParam<const char*> {
 protected:
  void transfer(Kind kind, int color, int count) {
    HostCall call{.kind = kind,
                  .name = "x",
                  .color = static_cast<Color>(color),
                  .columns = width,
                  .rows = height,
                  .count = count};
    for (int i = 0; !call.brings_words() && i < call.elements(); ++i)
      call.words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(i)));
    add(std::move(call));
  }
  void launch(std::string name, std::vector<std::uint32_t> words = {}) {
    add({.kind = Kind::launch,
         .name = std::move(name),
         .columns = width,
         .rows = height,
         .words = std::move(words)});
  }
  void add(HostCall call) {
    script_->calls.push_back(std::move(call));
    script_->calls.push_back({.kind = Kind::wait, .awaited = script_->calls.size() - 1});
  }

  /// Returns the outcome of the plainest stepping.
  engine::Outcome expect_always_the_same() {
    const weft::Setup setup{.host = script_};
    const engine::Outcome plain = engine::run(image_, {.fast_paths = false, .host = script_},
                                              {.threads = 1, .every_cycle = true});
    const auto expect_same = [&](const engine::Outcome& outcome, const char* how) {
      EXPECT_EQ(test::differences(image_, plain, outcome), "") << how;
      EXPECT_EQ(outcome.host->cycles, plain.host->cycles) << how;
      EXPECT_EQ(outcome.host->impatient_call, plain.host->impatient_call) << how;
    };
    expect_same(engine::run(image_, setup, {.threads = 3, .grain = 0}), "on threads");
    expect_same(engine::run(image_, setup, {.trial = {.eager = true}, .epoch_ticks = 100}),
                "with short epochs");

    for (const engine::Goal goal : {engine::Goal::rest, engine::Goal::answer}) {
      const auto growing = std::make_shared<HostScript>();
      engine::Session session(image_, {.host = growing}, {.trial = {.eager = true}});
      for (const HostCall& call : script_->calls) {
        growing->calls.push_back(call);
        session.catch_up(goal);
      }
      session.catch_up(engine::Goal::rest);
      expect_same(session.finish(), "call by call");
    }

    const auto words = static_cast<std::int32_t>(image_.kernel_at({1, 5})->memory.size());
    std::vector<Word> sampled;
    engine::sample(image_, setup, {}, 0, [&](const fabric::Fabric& fabric, Cycle cycle) {
      sampled.assign(fabric.tile({1, 5})->memory(), fabric.tile({1, 5})->memory() + words);
      return cycle < plain.cycles ? std::optional(std::min(cycle + 37, plain.cycles))
                                  : std::nullopt;
    });
    EXPECT_EQ(sampled, plain.memories->read(std::vector<engine::Slice>{{{1, 5}, 0, words}}));
    for (const Usage& usage : plain.usage.cells)
      EXPECT_EQ(usage.busy + usage.stalled + usage.idle, plain.cycles);
    return plain;
  }

  Program program_ = Program::from_file("tests/sdk/programs/layout.csl",
                                        {.parameters = {{"height", std::to_string(height)}},
                                         .machine = GetParam(),
                                         .tunings = {"host.patience=" + std::to_string(patience)}});
  const Image& image_ = image_of(program_);
  std::shared_ptr<HostScript> script_ = std::make_shared<HostScript>();
};

TEST_P(Pausing, CopiesLaunchesAndStreams) {
  launch("stamp", {0});
  transfer(Kind::write, 0, 4);
  launch("gather");
  transfer(Kind::feed, 1, 4);
  transfer(Kind::feed, 0, 300);
  launch("relay", {20, 20});
  transfer(Kind::drain, 2, 300);
  launch("stamp", {1});
  transfer(Kind::read, 0, 4);
  EXPECT_EQ(expect_always_the_same().ending, engine::Ending::finished);
}

TEST_P(Pausing, AFunctionThatOutlastsAStretch) {
  transfer(Kind::write, 0, 4);
  launch("relay", {12'000, 12'000});
  transfer(Kind::read, 0, 4);
  const engine::Outcome outcome = expect_always_the_same();
  EXPECT_GT(outcome.cycles, patience);
  EXPECT_EQ(outcome.host->impatient_call, std::nullopt);
  EXPECT_GT(engine::run(image_, {.host = script_}, {.trial = {.eager = true}}).skipping.cycles, 0);
}

TEST_P(Pausing, AnAttemptAtSkippingOutlastsAStretch) {
  launch("ponder", {30});
  transfer(Kind::read, 0, 4);
  const Cycle cycles = expect_always_the_same().cycles;
  const auto skipping = engine::run(image_, {.host = script_}, {.trial = {.eager = true}}).skipping;
  EXPECT_GT(skipping.period * 5, patience);
  EXPECT_GT(skipping.cycles, cycles / 2);
}

TEST_P(Pausing, AProgramThatNeverRests) {
  launch("spin");
  transfer(Kind::write, 0, 4);
  transfer(Kind::read, 0, 4);
  const engine::Outcome outcome = expect_always_the_same();
  EXPECT_EQ(outcome.ending, engine::Ending::finished);
  EXPECT_EQ(outcome.host->impatient_call, 4);
}

TEST_P(Pausing, AHostThatIsStuck) {
  launch("forget");
  transfer(Kind::read, 0, 4);
  const engine::Outcome outcome = expect_always_the_same();
  EXPECT_EQ(outcome.ending, engine::Ending::deadlock);
  EXPECT_EQ(outcome.host->stuck->untaken.size(), (width - 1) * height);
}

INSTANTIATE_TEST_SUITE_P(Machines, Pausing, testing::Values("wse2", "wse3"));

}  // namespace
}  // namespace weft
