// Turns the AST into the typed tree, for one set of params.
#pragma once

#include <vector>

#include "languages/tungsten/compiler.hpp"
#include "languages/tungsten/parse/ast.hpp"
#include "languages/tungsten/tree/tree.hpp"
#include "machine/machine_spec.hpp"

namespace weft::tungsten {

/// Throws Error.
Tree check(const ast::Program& program, const std::vector<ParamValue>& params,
           const MachineSpec& machine);

}  // namespace weft::tungsten
