// A whole program as one text: a layout, and then each other file under a line `@@ NAME`.
#pragma once

#include <string>
#include <string_view>

#include "languages/paint/paint.hpp"
#include "machine/profile.hpp"

namespace weft::fuzz {

/// Links it for a machine of 12 × 12 tiles, so that no input is slow just by being large.
inline Image link_bundle(std::string_view text) {
  static const MachineSpec machine = load_machine("wse3", {"fabric.width=12", "fabric.height=12"});
  const auto take_until = [&text](std::string_view mark) {
    const std::string taken(text.substr(0, text.find(mark)));
    text.remove_prefix(std::min(text.size(), taken.size() + mark.size()));
    return taken;
  };

  const Source layout = make_source("fuzz.paint", take_until("\n@@ "));
  SourceSearch search{.read_disk = false};
  while (!text.empty()) {
    const std::string name = take_until("\n");
    search.strings[name] = take_until("\n@@ ");
  }
  return paint::link(layout, {}, machine, search);
}

}  // namespace weft::fuzz
