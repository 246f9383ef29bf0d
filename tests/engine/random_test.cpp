#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <set>

#include "support/dice.hpp"
#include "support/full_run.hpp"
#include "support/plain_stepper.hpp"
#include "support/random_program.hpp"

namespace weft {
namespace {

using test::Dice;

unsigned seeds(unsigned usual) { return is_full_run() ? 10 * usual : usual; }

TEST(RandomPrograms, RunAlikeOnTheEngineAndThePlainStepper) {
  std::array<std::map<engine::Ending, unsigned>, 2> endings;  // Of the even seeds, and the odd.
  std::map<std::string, unsigned> finished_with;
  for (unsigned seed = 1; seed <= seeds(160); ++seed) {
    const test::Sources sources = test::random_program(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}\n{}", seed, sources.layout, sources.files.at("main.w")));
    const Image image = test::build(sources);
    weft::Setup setup = sources.setup;
    if (seed % 7 == 0) setup.shake = seed;
    const Cycle limit = seed % 5 == 0 ? 380 + seed % 500 : 100'000;
    ASSERT_EQ(test::differences_from_plain(image, setup, limit), "");
    const auto ending = engine::run(image, setup, {.threads = 1, .max_cycles = limit}).ending;
    ++endings[seed % 2][ending];
    std::vector names(test::hardware_flow_names.begin(), test::hardware_flow_names.end());
    names.insert(names.end(), test::imagined_names.begin(), test::imagined_names.end());
    for (const char* flow : names) {
      const bool has_it =
          sources.files.at("main.w").find(fmt::format("// {}\n", flow)) != std::string::npos;
      finished_with[flow] += has_it && ending == engine::Ending::finished ? 1 : 0;
    }
  }
  for (const auto& [flow, count] : finished_with) EXPECT_GE(count, seeds(160) / 40) << flow;
  for (auto& of_half : endings) {
    EXPECT_GT(of_half[engine::Ending::finished], seeds(160) / 4);
    EXPECT_EQ(of_half.size(), 4) << "deadlocks, faults and cycle limits must be among them too";
  }
}

/// A loop of one statement whose operands often overlap, run backwards or stand still.
class LoopGenerator {
 public:
  explicit LoopGenerator(unsigned seed)
      : dice_(seed), type_(dice_.pick({"sp", "sp", "sp", "xp", "u16", "i32", "u32"})) {}

  /// `@` stands where an attribute may go.
  std::string kernel() {
    std::string loops;
    for (int i = 0; i < 4; ++i) loops += loop() + '\n';
    return fmt::format(
        "{0} a[120], b[120], m[8][12], s = 3, t = 5; xp pitch = 9, n = {1};\n"
        "main {{ ∀k in [0, 120) {{ a[k] = k * 1.37 - 20; b[k] = 7.3 - k * k * 0.11; }}\n{2}}}",
        type_, dice_.between(0, 9), loops);
  }

 private:
  std::string loop() {
    const std::string target = dice_.one_in(5) ? "t" : element();
    const std::string head = fmt::format(
        "@ ∀i in [{}, {}) @ ∀j in [{}, {}) ", dice_.between(0, 2), dice_.between(1, 7),
        dice_.between(0, 2), dice_.one_in(3) ? "n" : std::to_string(dice_.between(1, 10)));
    const std::string x = operand();
    const std::string y = operand();
    const std::string z = operand();
    const std::string bits = type_ == "sp" ? "/" : dice_.pick({"&", "|", "^"});
    return head + target +
           dice_.pick({" = " + x, " += " + x, " *= " + x, " = -" + x, " = " + x + " + " + y,
                       " = " + x + " - " + y, " = " + x + " * " + y, " += " + x + " * " + y,
                       " -= " + x + " * " + y, " = " + x + " * " + y + " - " + z,
                       " = " + x + bits + y, " = max(" + x + ", " + y + ")"}) +
           ";";
  }

  std::string element() {
    const int offset = dice_.between(0, 5);
    const std::string index = dice_.pick(
        {"j", "j", "i * 10 + j", "i * 10 + j", "i * pitch + j", "20 - j", "i", "2 * j + i", "n"});
    if (dice_.one_in(4)) return fmt::format("m[i + {}][j + {}]", offset % 2, offset % 3);
    return fmt::format("{}[{} + {}]", dice_.pick({"a", "a", "b"}), index, offset);
  }

  std::string operand() { return dice_.one_in(4) ? dice_.pick({"s", "t", "2", "3"}) : element(); }

  Dice dice_;
  std::string type_;
};

Image with_attribute(std::string kernel, const std::string& attribute) {
  for (auto at = kernel.find('@'); at != std::string::npos; at = kernel.find('@')) {
    kernel.replace(at, 1, attribute);
  }
  return test::build({.layout = "code(tile() 'main [])", .files = {{"main.w", kernel}}});
}

TEST(RandomLoops, GiveTheSameValuesAsVectorInstructionsAndAsScalarCode) {
  std::size_t vectors = 0;
  for (unsigned seed = 1; seed <= seeds(300); ++seed) {
    const std::string kernel = LoopGenerator(seed).kernel();
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, kernel));
    const Image vector = with_attribute(kernel, "");
    const Image scalar = with_attribute(kernel, "[[scalar]]");
    ASSERT_TRUE(scalar.kernels[0].vectors.empty());
    vectors += vector.kernels[0].vectors.size();

    const engine::Outcome fast = engine::run(vector, {}, {.threads = 1});
    const engine::Outcome slow = engine::run(scalar, {}, {.threads = 1});
    ASSERT_EQ(fast.ending, engine::Ending::finished);
    for (const char* name : {"a", "b", "m", "t"}) {
      ASSERT_EQ(test::read_symbol(vector, fast, {}, name),
                test::read_symbol(scalar, slow, {}, name))
          << name;
    }
    ASSERT_EQ(test::differences(vector, fast, test::run_plain(vector)), "");
  }
  EXPECT_GT(vectors, seeds(300) * 3) << "of four loops a program";
}

}  // namespace
}  // namespace weft
