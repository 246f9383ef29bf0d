// Turns the AST into the typed tree, for one set of params. The work is shared out among the parts
// that are included here, each of which may call on the others.
#pragma once

#include <vector>

#include "languages/tungsten/check/declarations/declarations.hpp"
#include "languages/tungsten/check/declarations/descriptors.hpp"
#include "languages/tungsten/check/declarations/filters.hpp"
#include "languages/tungsten/check/declarations/initializers.hpp"
#include "languages/tungsten/check/declarations/types.hpp"
#include "languages/tungsten/check/scopes.hpp"
#include "languages/tungsten/check/statements/actions.hpp"
#include "languages/tungsten/check/statements/messages.hpp"
#include "languages/tungsten/check/statements/statements.hpp"
#include "languages/tungsten/check/sums/sums.hpp"
#include "languages/tungsten/check/values/calls.hpp"
#include "languages/tungsten/check/values/constants.hpp"
#include "languages/tungsten/check/values/expressions.hpp"
#include "languages/tungsten/check/values/places.hpp"
#include "languages/tungsten/tree/values.hpp"

namespace weft::tungsten {

/// Throws Error.
Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine, Room room);

}  // namespace weft::tungsten
