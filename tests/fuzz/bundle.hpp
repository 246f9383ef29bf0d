// A whole program as one text: a layout, and then each other file under a line `@@ NAME`.
#pragma once

#include <string>
#include <string_view>

#include "languages/paint/paint.hpp"
#include "machine/profile.hpp"

namespace weft::fuzz {

struct Bundle {
  Source layout;
  SourceSearch files{.read_disk = false};
};

inline Bundle unbundle(const std::string& layout_name, std::string_view text) {
  const auto take_until = [&text](std::string_view mark) {
    const std::string taken(text.substr(0, text.find(mark)));
    text.remove_prefix(std::min(text.size(), taken.size() + mark.size()));
    return taken;
  };

  Bundle bundle{make_source(layout_name, take_until("\n@@ "))};
  while (!text.empty()) {
    const std::string name = take_until("\n");
    bundle.files.strings[name] = take_until("\n@@ ");
  }
  return bundle;
}

/// Of 12 × 12 tiles, so that no input is slow just by being large.
inline MachineSpec small_machine(const std::string& profile) {
  return load_machine(profile, {"fabric.width=12", "fabric.height=12"});
}

inline Image link_bundle(std::string_view text) {
  static const MachineSpec machine = small_machine("wse3");
  const Bundle bundle = unbundle("fuzz.paint", text);
  return paint::link(bundle.layout, {}, machine, bundle.files);
}

}  // namespace weft::fuzz
