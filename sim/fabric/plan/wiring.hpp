// Where wavelets go. The rules of a route that accept a wavelet are those of image/route_graph.hpp,
// which the linker and the hang report follow too. `find_fanout` turns them into branches, and is
// the one place where the fabric decides on a wavelet's way: a plan only remembers its answers.
#pragma once

#include "fabric/plan/plan.hpp"

namespace weft::fabric {

Fanout find_fanout(const Site& site, const Lane& lane, Switches switches);

Plan wire(const Site& site);

}  // namespace weft::fabric
