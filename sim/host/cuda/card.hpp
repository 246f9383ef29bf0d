// The GPU, as the rest of Weft sees it. Nothing here needs CUDA's headers. In a build without CUDA
// the calls that would reach a card throw an Error.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/backend/backend.hpp"

namespace weft::host {

struct Card {
  std::string name;
  double free_bytes = 0;
};

/// The first that CUDA_VISIBLE_DEVICES allows. Throws an Error that says why there is none.
Card find_card();

/// Throws an Error if there is no card, or if the problem would not fit on it.
void check_card(const Problem& problem);
/// The memory that a problem takes on the card.
double card_bytes_needed(const Problem& problem);

template <class T>
std::unique_ptr<Backend<T>> cuda_backend(const Problem& problem);

// For the code that nvcc compiles.

/// A thread loads and stores so many bytes of a row at once.
inline constexpr Index packet_bytes = 16;

/// Rows are padded with zeros to whole packets, and long ones to whole lines of the cache.
Grid card_grid(const Problem& problem);

/// The arrays that a sweep goes round: one for each of its colors, and one that it leaves intact.
inline Index ring_arrays(Method method) { return Stencil{.method = method}.colors() + 1; }

/// The residual of one sweep from this field, as the CPU's plain loop sums it.
double plain_residual(const Problem& problem, Values field);

[[noreturn]] void fail_no_card(const std::string& cause, std::string hint);
[[noreturn]] void fail_card_memory(double bytes);
[[noreturn]] void fail_card(std::string_view cause);

}  // namespace weft::host
