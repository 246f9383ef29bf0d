// A run as the page needs it: the program, an overview, and as much detail as a page can hold.
#pragma once

#include <optional>
#include <string>

#include "viewer/replay/history.hpp"
#include "viewer/replay/overview.hpp"

namespace weft::replay {

class Recorder {
 public:
  /// `last` is the cycle at which the run ends.
  Recorder(const Image& image, const Narrator& narrator, const Rect& focus, Cycle last);

  /// Returns the next cycle that it wants to see.
  std::optional<Cycle> look(const fabric::Fabric& fabric, Cycle cycle);
  /// Those of a JSON object, without its braces.
  std::string json_members() const;

 private:
  const Narrator& narrator_;
  ColorSet painted_ = 0;  ///< On the PEs in focus.
  Json program_;
  Cycle last_;
  std::optional<std::size_t> memory_share_;
  Overview overview_;
  History history_;
  Cycle dense_until_ = 0;
  Cycle sampled_until_ = 0;
};

}  // namespace weft::replay
