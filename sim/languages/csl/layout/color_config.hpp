// What `@set_color_config` and `@set_local_color_config` say of one color at one PE.
#pragma once

#include "image/image.hpp"
#include "languages/csl/values/value.hpp"

namespace weft::csl {

class Unit;

struct ColorConfig {
  Route route;
  std::optional<CounterFilter> filter;
};

/// From the struct that those builtins take.
ColorConfig read_color_config(Unit& unit, int color, const Value& settings);

}  // namespace weft::csl
