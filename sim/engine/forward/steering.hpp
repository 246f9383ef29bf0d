// The variables that steer a kernel: those which say where its instructions read and write.
#pragma once

#include <vector>

#include "fabric/tile.hpp"
#include "image/image.hpp"

namespace weft::engine::forward {

struct Steering {
  explicit Steering(const Kernel& kernel);

  /// For each instruction, direct operands: the variables in its subscripts and bounds, the words
  /// of its descriptors, and the counters of its FIFOs. Given these, all its addresses are known.
  std::vector<std::vector<Operand>> variables;
  std::vector<std::int32_t> descriptors;  ///< Their addresses, sorted.
};

class SteeringTable {
 public:
  explicit SteeringTable(const Image& image)
      : kernels_(image.kernels.begin(), image.kernels.end()) {}

  /// Of a tile with code.
  const Steering& operator[](const fabric::Tile& tile) const {
    return kernels_[tile.plan->floor->kind->kernel];
  }

 private:
  std::vector<Steering> kernels_;
};

/// Whether an instruction reads or writes any value. The others only move threads on.
constexpr bool has_values(Op op) {
  return op != Op::spend && op != Op::jump && op != Op::begin_pass && op != Op::leave_endless &&
         op != Op::fork && op != Op::spawn && op != Op::join && op != Op::end;
}

}  // namespace weft::engine::forward
