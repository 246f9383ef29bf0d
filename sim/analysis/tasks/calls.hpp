// The calls in a kernel whose functions are not all expanded in place.
//
// A function has a register that says where it is to return to, and a call is a jump shortly after
// a move to that register. Nothing clears it. So after a run, these registers still tell from where
// each function was last called, and a chain of them leads from a library back to its user.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/engine.hpp"

namespace weft::analysis {

struct Call {
  std::int32_t pc = 0;         ///< Of the jump.
  std::int32_t return_to = 0;  ///< The address of the callee's register,
  Word way_back = 0;           ///< and the entry of the jump table that this call puts there.
};

std::optional<Call> call_at(const Kernel& kernel, std::int32_t pc);

/// Whether it lies in one of Weft's own libraries.
bool is_in_library(const Span& span);

/// The calls from a kernel's own code into the libraries.
class LibraryCalls {
 public:
  using Goal = std::function<bool(std::int32_t pc)>;

  /// The kernel must outlive it.
  explicit LibraryCalls(const Kernel& kernel);

  /// What `latest` needs to know of a PE.
  engine::Slice registers_at(Coord pe) const;
  /// The user's call that has most lately led to an instruction which passes the test, if any has.
  Span latest(std::span<const Word> registers, const Goal& is_goal) const;

 private:
  bool is_latest(const Call& call, std::span<const Word> registers) const;
  bool leads_to(const Call& call, std::span<const Word> registers, const Goal& is_goal) const;

  const Kernel& kernel_;
  std::vector<Call> entries_;  ///< From the user's code.
};

/// "`mpi.broadcast`", for the span of a call.
std::string name_call(const Span& call);

}  // namespace weft::analysis
