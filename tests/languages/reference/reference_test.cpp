// Runs generated kernels both ways, compiled and by the evaluator, and compares every variable.
// WEFT_KERNELS says how many, and WEFT_SEED which is the first.
#include <fmt/core.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "languages/paint/paint.hpp"
#include "languages/reference/evaluator.hpp"
#include "languages/reference/generator.hpp"
#include "languages/reference/numbers.hpp"
#include "languages/tungsten/parse/parser.hpp"
#include "machine/profile.hpp"
#include "support/plain_stepper.hpp"
#include "support/toolchain.hpp"

namespace weft::reference {
namespace {

struct Verdict {
  std::string ending;      ///< "finished", "faulted", "unspecified" or, rightly, "refused".
  std::string difference;  ///< Empty if the compiled kernel did the same.
};

std::string run_compiled(const std::string& text, const std::optional<Variables>& expected) {
  static const MachineSpec machine = load_machine();
  const Image image = paint::link(make_source("one.paint", "code(tile() \"k\")"), {}, machine,
                                  {.strings = {{"k.w", text}}, .read_disk = false});
  const engine::Outcome outcome = engine::run(image, {}, {.threads = 1, .max_cycles = 1'000'000});
  if (outcome.ending != (expected ? engine::Ending::finished : engine::Ending::fault))
    return expected ? "ending: it should finish" : "ending: it should fault";
  for (const auto& [name, words] : expected.value_or(Variables{})) {
    const std::vector<Word> found = test::read_symbol(image, outcome, {0, 0}, name);
    if (found != words)
      return fmt::format("value: {} holds {}, and should hold {}", name, found, words);
  }
  return "";
}

Verdict judge(const std::string& text) {
  std::optional<Variables> expected;
  try {
    expected = evaluate(tungsten::parse(make_source("k.w", text), {}));
  } catch (const Unspecified&) {
    return {"unspecified"};
  } catch (const Faulted&) {
    expected = std::nullopt;
  }
  const std::string ending = expected ? "finished" : "faulted";
  try {
    return {ending, run_compiled(text, expected)};
  } catch (const Error& error) {
    const Diagnostic& first = error.diagnostics().front();
    // A const is worked out before the run, so there a fault is an error.
    if (!expected && first.code == "divide-by-zero") return {ending};
    if (first.message.find("does not fit a range's index") != std::string::npos) return {"refused"};
    return {ending, fmt::format("{}: {}", first.code, first.message)};
  }
}

/// Leaves out each line without which the kernel still goes wrong in the same way.
std::string shrunk(std::string text) {
  const auto kind_of = [](const std::string& kernel) -> std::string {
    try {
      const std::string difference = judge(kernel).difference;
      return difference.substr(0, difference.find(':'));
    } catch (const std::exception&) {
      return "";  // The line was needed.
    }
  };
  const std::string kind = kind_of(text);
  for (std::size_t end = text.size(); end > 0;) {
    const std::size_t start = text.rfind('\n', end - 2) + 1;
    const std::string shorter = text.substr(0, start) + text.substr(end);
    if (kind_of(shorter) == kind) text = shorter;
    end = start;
  }
  return text;
}

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : otherwise;
}

TEST(Reference, CompiledKernelsDoWhatTheManualSays) {
  const int first = setting("WEFT_SEED", 1);
  const int count = setting("WEFT_KERNELS", 500);
  std::map<std::string, int> endings;
  for (int seed = first; seed < first + count; ++seed) {
    const std::string text = generate_kernel(seed);
    Verdict verdict;
    ASSERT_NO_THROW(verdict = judge(text)) << "seed " << seed << '\n' << text;
    ++endings[verdict.ending];
    if (verdict.difference.empty()) continue;
    const std::string small = shrunk(text);
    ADD_FAILURE() << "seed " << seed << ", " << judge(small).difference << '\n' << small;
  }
  fmt::print("{}\n", endings);
  EXPECT_GE(endings["finished"], count / 2) << "too few kernels reach their end to show much";
}

TEST(Reference, RepeatedKernelsAreFastForwardedExactly) {
  const int first = setting("WEFT_SEED", 1);
  const int count = setting("WEFT_KERNELS", 500);
  int skipping = 0;
  for (int seed = first; seed < first + count; ++seed) {
    std::string text = generate_kernel(seed);
    text.replace(text.find("main {"), 6, "main { ∀again in [0, 200) {") += '}';
    std::optional<Image> image;
    try {
      image = test::build(
          {.layout = "code(tile() 'k)", .files = {{"k.w", text}}, .lenient = seed % 3 == 0});
    } catch (const Error&) {
      continue;
    }
    const engine::Outcome fast =
        engine::run(*image, {}, {.threads = 1, .max_cycles = 100'000, .trial = {.eager = true}});
    const engine::Outcome slow =
        engine::run(*image, {}, {.threads = 1, .max_cycles = 100'000, .every_cycle = true});
    ASSERT_EQ(test::differences(*image, fast, slow), "") << "seed " << seed << '\n' << text;
    skipping += fast.skipping.cycles > 0 ? 1 : 0;
  }
  EXPECT_GE(skipping, count / 2);
}

}  // namespace
}  // namespace weft::reference
