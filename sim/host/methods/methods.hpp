// The methods, each written once for every device.
#pragma once

#include "host/backend/backend.hpp"

namespace weft::host {

/// Jacobi, red-black Gauss-Seidel and SOR.
template <class T>
Solution relax(const Problem& problem, Backend<T>& backend);

/// In either form.
template <class T>
Solution conjugate_gradients(const Problem& problem, Backend<T>& backend);

/// The arrays that the method asks its back end for. Those of the source term and of a Sweeper are
/// not among them.
constexpr int method_arrays(const Problem& problem) {
  if (is_relaxation(problem.method)) return problem.rtol ? 1 : 0;
  return problem.method == Method::cg ? 5 : 8;
}

}  // namespace weft::host
