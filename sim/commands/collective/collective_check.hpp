// The values that a collective is given, and what it should make of them.
#pragma once

#include "commands/collective/collective.hpp"

namespace weft::commands {

class CollectiveCheck {
 public:
  /// Throws Error if the values would not fit in this computer.
  explicit CollectiveCheck(const CollectiveRequest& request);

  /// For the array `values`, by row, column and index. Call it once.
  Array take_inputs();

  /// Compares every value that the operation defines, on every PE that should hold it.
  std::optional<Diagnostic> first_wrong_value(const Array& found) const;

 private:
  float input(std::int64_t pe, std::int64_t index) const { return inputs_[pe * room_ + index]; }
  void draw_inputs();
  std::vector<float> common_result() const;
  /// What a PE should hold, and from which index on.
  std::pair<std::vector<float>, std::int64_t> result_on(Coord pe) const;

  const CollectiveRequest& request_;
  std::int64_t room_;  ///< The size of `values`.
  std::vector<float> inputs_;
  std::vector<float> common_;  ///< The one vector of which each PE gets all or part.
};

}  // namespace weft::commands
