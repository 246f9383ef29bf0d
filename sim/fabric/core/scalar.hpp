// A fast path for scalar arithmetic: a small host function for each operation and kind of operand.
#pragma once

#include "fabric/core/frame.hpp"

namespace weft::fabric {

/// Throws a Fault.
using ScalarRoutine = void (*)(const Instruction& instruction, Frame frame);

/// For an arithmetic instruction with no socket or FIFO.
ScalarRoutine scalar_routine(const Instruction& instruction);

}  // namespace weft::fabric
