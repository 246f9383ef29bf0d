// What a thread may yet do from where it stands, whichever way its conditions turn out.
#pragma once

#include <array>
#include <map>
#include <set>

#include "fabric/observe/snapshot.hpp"
#include "image/image.hpp"

namespace weft::analysis {

struct Prospect {
  /// By their indices in the Kernel. A descriptor counts as every channel that one could name.
  struct Channels {
    std::set<int> sockets;
    std::set<int> fifos;
  };
  Channels takes;
  Channels gives;
  bool takes_teardowns = false;
  // An instruction that does so, if there is any.
  std::array<const Instruction*, max_colors> writes_route{};
  const Instruction* recolors_input = nullptr;
  const Instruction* recolors_output = nullptr;
};

class Prospects {
 public:
  explicit Prospects(const MachineSpec& machine) : machine_(machine) {}

  const Prospect& from(const Kernel& kernel, int pc);
  const Prospect& of(const Kernel& kernel, const ThreadState& thread);

 private:
  const MachineSpec& machine_;
  std::map<const Instruction*, Prospect> known_;
  /// By the sockets and the FIFOs of their operations.
  std::map<std::array<decltype(ThreadState::sockets), 2>, Prospect> of_microthreads_;
};

}  // namespace weft::analysis
