// A random program in the making, and the pieces that all its flows of wavelets share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/dice.hpp"
#include "support/toolchain.hpp"

namespace weft::test {

/// A way across the grid, in the words of both languages.
struct Direction {
  char from;
  char to;
  std::string place;  ///< A PE's distance from the side that wavelets start at.
  int length;
  std::string first;  ///< The regions at that side, between, and at the far side.
  std::string middle;
  std::string last;
};

/// Statements that together move some wavelets. They may run in any order or side by side.
using Flow = std::vector<std::string>;

struct ProgramDraft {
  explicit ProgramDraft(unsigned seed)
      : dice(seed),
        width(dice.between(1, 5)),
        height(dice.one_in(2) ? dice.between(1, 5) : dice.between(8, 26)) {}

  /// Along the rows, if there is a spine.
  Direction direction();
  /// Up or down the spine.
  Direction along_spine();
  /// Declares a socket, and binds it to a color of its name.
  void add_socket(const std::string& name, const std::string& color = "color()",
                  const std::string& attributes = "");
  void paint(const std::string& region, const std::string& color, const std::string& route);
  /// From the first PE of each line to the last, and to those between if `to_all`.
  void paint_line(const std::string& color, const Direction& way, bool to_all);
  /// From each PE to the next.
  void paint_hops(const std::string& color, const Direction& way);

  std::string send(const std::string& socket, int n);
  /// Now and then, it takes one too many or too few.
  std::string receive(const std::string& socket, int n, int senders = 1);

  Dice dice;
  int width;
  int height;
  std::optional<int> spine;  ///< The only column with traffic between the rows.
  int flows = 0;
  std::string declarations;
  std::string prologue;  ///< Statements before the first flow,
  std::string epilogue;  ///< after the last,
  std::string handler;   ///< and for each teardown.
  std::string bindings;
  std::string routes;
  std::vector<Cable> cables;
};

/// One that uses descriptors, tasks, the router's registers, a filter, packets or cables.
Flow hardware_flow(ProgramDraft& draft, int n, const Direction& way);

/// Two that cross in routers with more lanes than Tile::pending has bits. They must be the first.
Flow crowded_flows(ProgramDraft& draft);

}  // namespace weft::test
