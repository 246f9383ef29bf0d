// Pricing needs no language: these instructions are made by hand.
#include "languages/link/pricing/pricing.hpp"

#include <gmock/gmock.h>

#include "machine/profile.hpp"

namespace weft::linking {
namespace {

using testing::ElementsAre;

constexpr Operand variable{Operand::Kind::direct, Type::i32, 0};
constexpr Operand number_of(int value) { return {Operand::Kind::immediate, Type::i32, value}; }

Instruction arithmetic(Op op) {
  return {.op = op, .type = Type::i32, .destination = variable, .a = variable, .b = variable};
}

std::vector<int> cycles_of(const Kernel& kernel) {
  std::vector<int> cycles;
  cycles.reserve(kernel.code.size());
  for (const Instruction& instruction : kernel.code) cycles.push_back(instruction.cycles);
  return cycles;
}

TEST(Pricing, ChargesHoistedWorkToTheEntryOfItsLoop) {
  const MachineSpec machine =
      load_machine("wse3", {"scalar.operation=10", "scalar.loop=1", "scalar.divide=100"});
  Kernel kernel{.code = {{.op = Op::enter_range, .target = 3},
                         arithmetic(Op::divide),
                         arithmetic(Op::add),
                         {.op = Op::end}}};
  price(kernel,
        {{.purpose = Purpose::loop_entry,
          .construct = Construct::counted_loop,
          .hoisted_address_steps = 2},
         {.hoisted_to = 0},
         {.operands = {OperandFacts{.address_steps = 3}}},
         {}},
        machine);
  EXPECT_THAT(cycles_of(kernel), ElementsAre((1 + 10) + 2 * 10 + 100, 0, 10 + 3 * 10, 0));
  EXPECT_EQ(kernel.code_words, 3 * machine.core.instruction_words);
}

TEST(Pricing, StoresNoElidedOrDuplicateCodeAndDropsWhatIsIdle) {
  Kernel kernel{
      .code = {
          {.op = Op::spend}, arithmetic(Op::move), {.op = Op::jump, .target = 1}, {.op = Op::end}}};
  const MachineSpec machine = load_machine();
  price(kernel, {{{Purpose::elided}, {Purpose::elided}, {.duplicate = true}, {}}}, machine);
  EXPECT_THAT(cycles_of(kernel), ElementsAre(0, machine.scalar.jump, 0));
  EXPECT_EQ(kernel.code[1].target, 0);
  EXPECT_EQ(kernel.code_words, 0);
}

TEST(Pricing, OnlyARowOfMoreWholeGroupsThanTheProfileSaysPaysToStep) {
  const MachineSpec machine = load_machine("wse3", {"vector.short_row_groups=3"});
  const auto row_cycles = [&](int length) {
    const VectorRange range{variable, number_of(0), number_of(length)};
    Kernel kernel{.code = {arithmetic(Op::add)}, .vectors = {{.ranges = {range, range}}}};
    kernel.code[0].vector = 0;
    price(kernel, std::vector<Facts>(1), machine);
    return kernel.vectors[0].row_cycles;
  };
  EXPECT_EQ(row_cycles(3 * machine.vector.group), 0);
  EXPECT_EQ(row_cycles(3 * machine.vector.group + 1), 0);
  EXPECT_EQ(row_cycles(4 * machine.vector.group), machine.scalar.operation);
}

}  // namespace
}  // namespace weft::linking
