// What to expect of a long solve on the fabric. The host can solve the same problem in a moment.
#pragma once

#include <optional>
#include <string>

#include "host/solver.hpp"

namespace weft::commands {

class Forecast {
 public:
  /// Solves the problem on the host, or as much of it as takes a few seconds. It does nothing if
  /// the problem is too short to need advice.
  explicit Forecast(const host::Problem& problem);

  std::optional<std::string> advice() const;
  /// With the residual that the host had after so many sweeps, if it got that far.
  std::string progress(std::int64_t sweeps) const;

 private:
  const host::Problem& problem_;
  std::optional<host::Solution> solution_;
};

}  // namespace weft::commands
