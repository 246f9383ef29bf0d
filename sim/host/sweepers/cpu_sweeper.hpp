#pragma once

#include "host/backend/backend.hpp"

namespace weft::host {

/// By the plain loop or the blocked one. It shows its field in `shown`, an array of the back end.
template <class T>
std::unique_ptr<Sweeper<T>> cpu_sweeper(const Problem& problem, int threads, T* shown);

}  // namespace weft::host
