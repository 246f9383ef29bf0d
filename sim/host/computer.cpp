#include "host/computer.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <unistd.h>

#include <fstream>
#include <optional>

#include "base/computer.hpp"
#include "host/kernels.hpp"

namespace weft::host {
namespace {

constexpr std::int64_t kib = 1024;

/// Linux's figure for the cache that one core sees; the C library may give a whole socket's. Some
/// virtual machines report none.
std::optional<std::int64_t> cache_bytes(int level) {
  for (int index = 0;; ++index) {
    const auto folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
    int found = 0;
    std::int64_t size = 0;
    if (!(std::ifstream{folder + "level"} >> found)) return std::nullopt;
    if (found == level && std::ifstream{folder + "size"} >> size && size > 0) return size * kib;
  }
}

std::string processor_name() {
  std::ifstream file{"/proc/cpuinfo"};
  for (std::string line; std::getline(file, line);) {
    const auto colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return {};
}

}  // namespace

const Computer& this_computer() {
  static const Computer computer{
      .processor = processor_name(),
      .vectors = vector_instruction_set(),
      .cores = omp_get_num_procs(),
      .l2_bytes = cache_bytes(2).value_or(512 * kib),
      .last_level_bytes = cache_bytes(3).value_or(cache_bytes(2).value_or(8 * kib * kib)),
      .memory_bytes = static_cast<std::int64_t>(usable_memory()),
  };
  return computer;
}

}  // namespace weft::host
