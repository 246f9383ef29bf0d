// Which of the bundled solvers a request asks for, and whether its choices go together.
#pragma once

#include <array>
#include <string_view>

#include "commands/solve/solve.hpp"
#include "image/image.hpp"

namespace weft::commands {

/// The kernels that a solver's layout may name, and that a user's own kernel replaces.
inline constexpr std::array<std::string_view, 3> solver_kernels{"jacobi", "red_black", "fast"};

/// The layout that the request names, or else the one that its kernel and method call for.
/// Throws Error if there is none.
Source choose_layout(const SolveRequest& request);

/// Throws Error if the layout runs a bundled kernel other than the request calls for.
void check_choice(const SolveRequest& request, const Image& image);

/// The factor by which SOR over-relaxes, as the PEs and the host both hold it.
float omega_for(const SolveRequest& request, Extent grid, Extent block);

}  // namespace weft::commands
