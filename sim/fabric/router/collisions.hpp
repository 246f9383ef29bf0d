// A rule may accept several ports, but hardware does not say what happens when wavelets land at two
// of them in one cycle. Weft makes that a fault.
#pragma once

#include "fabric/router/hop.hpp"

namespace weft::fabric {

/// Looks before anything has moved in the cycle, and books a visit for each landing still to come.
void check_collisions(RouterCycle& cycle, const Moment& moment);

}  // namespace weft::fabric
