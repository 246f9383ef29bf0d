// One axis of a plot: the range that it covers, and where its ticks go.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::output {

enum class Scale : std::uint8_t { linear, logarithmic };

struct Tick {
  double value = 0;
  std::string label;   ///< Empty for a minor tick.
  bool spare = false;  ///< Its label is among the first to go where there is little room.
  std::string power;   ///< Raised, after the label.

  bool operator==(const Tick&) const = default;
};

struct Axis {
  std::string title;  ///< With the unit.
  Scale scale = Scale::linear;
  std::vector<Tick> ticks;  ///< In rising order. Without any, they go at round numbers.
  bool names = false;       ///< The ticks are of things, not numbers, so none may go unlabelled.
  std::optional<double> least;  ///< An end that is fixed, whatever the values.
  std::optional<double> most;
  bool reversed = false;  ///< It grows downward, or to the left.
};

/// Logarithmic where that shows these values better.
Scale scale_for(const std::vector<double>& values);

/// An axis fitted to the values that it has to show. With round ticks, a linear one takes in 0.
class Ruler {
 public:
  Ruler(const Axis& axis, std::vector<double> values);

  /// Whether the scale has a place for it, which may lie beyond a fixed end.
  bool shows(double value) const;
  /// Whether it lies between the ends.
  bool covers(double value) const;
  /// From 0 at the low end to 1 at the high end, unless it is reversed.
  double share(double value) const;
  const std::vector<Tick>& ticks() const { return ticks_; }
  const std::string& title() const { return title_; }
  bool of_names() const { return names_; }

  bool operator==(const Ruler&) const = default;

 private:
  double scaled(double value) const;
  void cover(double least, double most);
  void add_linear_ticks();
  void add_logarithmic_ticks();
  void fix_ends(const Axis& axis);

  std::string title_;
  bool names_;
  bool reversed_;
  Scale scale_;
  double low_ = 0;  ///< As scaled() gives them.
  double high_ = 1;
  std::vector<Tick> ticks_;
};

}  // namespace weft::output
