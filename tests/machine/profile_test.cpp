#include "machine/profile.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/saved_forms.hpp"
#include "base/support.hpp"
#include "machine/keys.hpp"

namespace weft {
namespace {

MachineSpec tuned(const std::string& tuning) { return load_machine("wse3", {tuning}); }

MachineSpec from_file(std::string_view text) {
  const ScratchFolder folder;
  return load_machine(folder.write("mine.toml", text).string());
}

std::string fact(const MachineSpec& machine, std::string_view key) {
  for (const MachineFact& each : machine.facts) {
    if (each.key == key) return each.value + ", " + each.basis;
  }
  return "absent";
}

TEST(Profile, GivesThePublishedNumbers) {
  const MachineSpec wse3 = load_machine();
  const MachineSpec wse2 = load_machine("WSE2");
  EXPECT_EQ(wse3.name + wse2.name, "wse3wse2");
  EXPECT_EQ(wse3.fabric.height, 1172);
  EXPECT_EQ(wse3.core.input_queues, (std::vector{8, 8, 4, 4, 4, 4, 4, 4}));
  EXPECT_EQ(wse2.core.output_queues, (std::vector{2, 2, 6, 6, 2, 2}));
  EXPECT_EQ(wse2.registers.counter, 0x7f18);
  EXPECT_EQ(fact(wse3, "fabric.colors"), "24, published");
}

TEST(Profile, LabelsEveryBundledNumber) {
  for (const char* name : {"wse3", "wse2"}) {
    for (const MachineFact& each : load_machine(name).facts) {
      EXPECT_TRUE(each.basis != "user" && !each.note.empty()) << each.key;
    }
  }
}

TEST(Profile, TakesWhatItLeavesOutFromItsBase) {
  const MachineSpec machine = from_file(
      "base = 'wse2'\nramp.latency = 5\n[fabric]\nbuffer = { value = 3, basis = 'fitted' }");
  EXPECT_EQ(machine.name, "mine");
  EXPECT_EQ(machine.ramp.latency, 5);
  EXPECT_EQ(machine.fabric.width, 757);
  EXPECT_EQ(fact(machine, "ramp.latency"), "5, user");
  EXPECT_EQ(fact(machine, "fabric.buffer"), "3, fitted");
}

TEST(Profile, MayLeaveOutTheKeysThatRelease01Lacked) {
  const MachineSpec stored = load_machine("tests/frozen/0.1/programs/whole-machine.toml");
  EXPECT_EQ(fact(stored, "vector.short_row_groups"), "2, assumed");
  EXPECT_EQ(tuned("vector.short_row_groups=5").vector.short_row_groups, 5);
}

TEST(Profile, OfRelease01PaysForNoHabitOfACompiler) {
  const MachineSpec stored = load_machine("tests/frozen/0.1/programs/whole-machine.toml");
  EXPECT_EQ(stored.compiler.falls_through, 1);
  EXPECT_EQ(stored.compiler.transfer_set_up, 0);
  EXPECT_EQ(stored.compiler.descriptor_load, 0);
}

TEST(Profile, IsReadHoweverItIsSaved) {
  const std::string clean = R"(# A slower ramp, à la carte.
base = "wse2"
name = "café"
[core]
input_queues = [2, 3]
[ramp]
latency = { value = 5, basis = "fitted" }
)";
  for (const auto& [form, bytes] : saved_forms(clean)) {
    const MachineSpec machine = from_file(bytes);
    EXPECT_EQ(machine.name, "café") << form;
    EXPECT_EQ(machine.fabric.width, 757) << form;
    EXPECT_EQ(machine.core.input_queues, (std::vector{2, 3})) << form;
    EXPECT_EQ(fact(machine, "ramp.latency"), "5, fitted") << form;
  }
}

TEST(Profile, LocatesEachMistake) {
  const std::pair<std::string, std::string> cases[] = {
      {"format = 2", "2:10: error[machine-format]"},
      {"ramp.latncy = 1", "2:6: error[machine-unknown-key]"},
      {"[rmap]\nlatency = 1", "did you mean `ramp`?"},
      {"latency = 1", "did you mean `ramp.latency`?"},
      {"ramp = 1", "`ramp` is a section"},
      {"ramp.latency = { vaule = 1 }", "did you mean `value`?"},
      {"ramp.latency = { note = '' }", "has no `value`"},
      {"ramp.latency = { value = 1, basis = 'fited' }", "did you mean `fitted`?"},
      {"ramp.latency = 1.5", "2:16: error[machine-value]"},
      {"ramp.latency = [1]", "takes a whole number"},
      {"core.input_queues = 4", "takes a list"},
      {"core.input_queues = []", "2:21: error[machine-range]"},
      {"ramp.latency = 4294967298", "error[machine-range]"},
      {"registers.counter = 100", "2:21: error[machine-registers]"},
      {"name = 3", "takes a string"},
  };
  for (const auto& [text, part] : cases) EXPECT_REFUSED(from_file("base = 'wse3'\n" + text), part);
  EXPECT_REFUSED(from_file("ramp.latency = 1"), "error[machine-missing-key]");
  EXPECT_REFUSED(from_file("base = 'wse9'"), "1:8: error[unknown-machine]");
  EXPECT_REFUSED(load_machine("wse4"), "(`wse2-sdk`, `wse2`, `wse3-carbide`, `wse3-sdk`, `wse3`)");
}

TEST(Tuning, SetsANumberOrAList) {
  EXPECT_EQ(tuned("ramp.latency = 7").ramp.latency, 7);
  EXPECT_EQ(tuned("registers.counter=0x7000").registers.counter, 0x7000);
  EXPECT_EQ(tuned("core.input_queues=1,2 3").core.input_queues, (std::vector{1, 2, 3}));
  EXPECT_EQ(tuned("core.input_queues=[5]").core.input_queues, (std::vector{5}));
  EXPECT_EQ(tuned("core.input_queues=5").core.input_queues, std::vector(8, 5));
}

TEST(Tuning, RefusesWhatItCannotApply) {
  EXPECT_REFUSED(tuned("ramp.latncy=3"), "did you mean `ramp.latency`?");
  EXPECT_REFUSED(tuned("ramp.latency"), "KEY=VALUE");
  for (const std::string value : {"", "2.5", "3x", "1,2", "99999999999999999999"}) {
    EXPECT_REFUSED(tuned("ramp.latency=" + value), "error[machine-value]");
  }
  EXPECT_REFUSED(tuned("registers.counter=0x7b32"), "share address 0x7b34");
}

TEST(Tuning, HoldsEveryKeyToItsRangeFromBothSides) {
  MachineSpec unused;
  for (const MachineKey& key : keys_of(unused)) {
    const auto set = [&](std::int64_t value) {
      return tuned(std::string(key.name) + '=' + std::to_string(value));
    };
    EXPECT_REFUSED(set(key.min - 1), "error[machine-range]");
    EXPECT_REFUSED(set(std::int64_t{key.max} + 1), "error[machine-range]");
    EXPECT_NO_THROW(set(key.max)) << key.name;
    if (key.name.starts_with("registers.")) continue;  // Memory lies at their lowest addresses.
    EXPECT_NO_THROW(set(key.min)) << key.name;
  }
}

TEST(Tuning, LimitsTheNumberOfQueues) {
  std::string tuning = "core.output_queues=1";
  for (std::size_t queues = 1; queues < max_queues; ++queues) tuning += ",1";
  EXPECT_EQ(tuned(tuning).core.output_queues.size(), max_queues);
  EXPECT_REFUSED(tuned(tuning + ",1"), "from 1 to 32 queues");
}

}  // namespace
}  // namespace weft
