// Puts a PE's state in the program's own words: its files, lines, colors, phases and variables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/json.hpp"
#include "viewer/pe_state.hpp"

namespace weft::viewer {

using report::Json;

class Narrator {
 public:
  /// The image must outlive the narrator.
  explicit Narrator(const Image& image);

  /// The innermost phase that the main thread is in, as an index of phase_names(); or -1.
  int phase(Coord pe, const PeState& state) const;
  const std::vector<std::string>& phase_names() const { return phase_names_; }

  Json::List threads(Coord pe, const PeState& state) const;
  /// Those that hold something, and then every FIFO.
  Json::List queues(Coord pe, const PeState& state) const;
  Json::List switches(const PeState& state) const;
  Json::List regions(Coord pe) const;

  std::string color_name(Color color) const;

 private:
  std::string payload_text(Color color, const Held& wavelet) const;
  std::vector<int> phases_by_pc(const Kernel& kernel) const;

  const Image& image_;
  std::vector<std::string> phase_names_;
  std::vector<std::vector<int>> phase_at_;               ///< By kernel, then pc.
  std::array<std::optional<Type>, max_colors> carried_;  ///< `raw` where the users disagree.
};

/// The variables that have numbers of one type, less the structs that they are fields of.
std::vector<const Symbol*> variables_of(const Kernel& kernel);

/// The addresses of a variable's elements in order, for as long as they lie within `words`.
std::vector<std::int32_t> addresses_of(const Symbol& variable, std::size_t words);

}  // namespace weft::viewer
