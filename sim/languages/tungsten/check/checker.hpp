// Turns the AST into the typed tree, for one set of params. The work is shared out among the parts
// that are included here, each of which may call on the others.
#pragma once

#include <vector>

#include "languages/tungsten/check/actions.hpp"
#include "languages/tungsten/check/calls.hpp"
#include "languages/tungsten/check/constants.hpp"
#include "languages/tungsten/check/declarations.hpp"
#include "languages/tungsten/check/descriptors.hpp"
#include "languages/tungsten/check/expressions.hpp"
#include "languages/tungsten/check/filters.hpp"
#include "languages/tungsten/check/initializers.hpp"
#include "languages/tungsten/check/messages.hpp"
#include "languages/tungsten/check/places.hpp"
#include "languages/tungsten/check/scopes.hpp"
#include "languages/tungsten/check/statements.hpp"
#include "languages/tungsten/check/sums.hpp"
#include "languages/tungsten/check/types.hpp"
#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {

/// Throws Error.
Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine, Room room);

}  // namespace weft::tungsten
