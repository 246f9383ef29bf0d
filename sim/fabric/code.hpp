// A kernel's instructions, with what the core would otherwise work out on every turn.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "fabric/shape.hpp"
#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"

namespace weft::fabric {

struct Decoded : Instruction {
  enum class Form : std::uint8_t {
    arithmetic,  ///< Scalar, with no socket or FIFO.
    other,       ///< Any other scalar instruction that never waits for a queue.
    transfer,    ///< Scalar, with a socket or FIFO.
    block,       ///< A vector instruction on memory alone.
    stream,      ///< A vector instruction with a socket or FIFO.
  };
  Form form = Form::other;
  bool free = false;  ///< It takes no turn.
  std::uint8_t source_count = 0;
  std::array<Operand, 3> sources{};  ///< The sockets and FIFOs that it reads, in order.
  const VectorLoop* loop = nullptr;
  std::unique_ptr<const Shape> fixed_shape;

  /// Whether a thread that stands here needs its queues to be ready.
  bool gated(bool in_elements) const {
    return form == Form::transfer || (form == Form::stream && in_elements);
  }
};

struct DecodedKernel {
  const Kernel* kernel = nullptr;
  std::vector<Decoded> instructions;
};

DecodedKernel decode(const Kernel& kernel, const MachineSpec& machine);

}  // namespace weft::fabric
