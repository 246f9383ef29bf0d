// Which of a kernel's variables hold readings of the cycle counter, or values worked out from
// them. Those change with timing by design. Only the flow of data within one kernel is followed: a
// reading that steers a branch, or travels in a wavelet, is not.
#pragma once

#include <span>
#include <vector>

#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"

namespace weft::commands {

/// One flag for each word of Kernel::memory. `last` is the registers and then the memory of a PE
/// that has run the kernel: only a run can tell where some arrays were moved to.
std::vector<bool> words_holding_clock_readings(const Kernel& kernel, const MachineSpec& machine,
                                               std::span<const Word> last);

}  // namespace weft::commands
