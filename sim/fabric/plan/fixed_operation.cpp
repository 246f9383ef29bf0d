#include "fabric/plan/fixed_operation.hpp"

#include "fabric/core/operation_rule.hpp"
#include "fabric/plan/code.hpp"
#include "fabric/queue.hpp"

namespace weft::fabric {
namespace {

/// The `Values` of an Opening, as they are when a run starts. It notes each word that is read.
struct FirstValues {
  const Kernel& kernel;
  std::vector<FixedOperation::Premise>& premises;

  static Bits constant(Bits bits) { return bits; }
  static Bits steer(Bits value) { return value; }
  Bits load(std::int32_t address, Type type) const {
    const Word* place =
        address < 0 ? std::to_address(kernel.registers.end()) + address : &kernel.memory[address];
    for (int i = 0; i < words_of(type); ++i) premises.push_back({address + i, place[i]});
    return fabric::load(place, type);
  }
};

std::optional<BlockTurns> as_one_block(LooseLatch loose, const VectorOperation& operation,
                                       const Decoded& run, const Kernel& kernel) {
  Latch& latch = loose.latch;
  const auto keeps_place = [](const Course& course) {
    return course.has(vector_descriptor::keeps_place);
  };
  if (latch.way != Latch::Way::block || operation.single ||
      std::ranges::any_of(latch.courses, keeps_place))
    return std::nullopt;
  const std::optional<BlockTurns> turns = take_block(latch, 0, never, *run.element, kernel);
  return latch.done == latch.total ? turns : std::nullopt;
}

}  // namespace

std::unique_ptr<const FixedOperation> fix_operation(const Decoded& run, const Kernel& kernel,
                                                    const MachineSpec& machine) try {
  const VectorOperation& operation = kernel.operations[run.target];
  auto fixed = std::make_unique<FixedOperation>();
  FirstValues values{kernel, fixed->premises};
  fixed->opened = Opening(kernel, machine, operation, values);
  set_pace(fixed->opened.loose.latch, operation, run, machine);
  fixed->whole = as_one_block(fixed->opened.loose, operation, run, kernel);
  return fixed;
} catch (const Fault&) {
  return nullptr;
}

}  // namespace weft::fabric
