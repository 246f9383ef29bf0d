#include "host/cuda/card.hpp"

#include "base/computer.hpp"
#include "base/diagnostic.hpp"
#include "host/methods/methods.hpp"

namespace weft::host {
namespace {

Index padded_columns(const Problem& problem) {
  constexpr Index cache_line = 128;
  const Index cell = cell_bytes(problem.precision);
  const Index columns = problem.size.columns;
  if (columns > Index{1} << 48) return columns;  // It fits no card, and rounding could overflow.
  return round_up(columns, (columns * cell > 8 * cache_line ? cache_line : packet_bytes) / cell);
}

}  // namespace

Grid card_grid(const Problem& problem) {
  Grid grid{problem.size};
  grid.row_stride = padded_columns(problem);
  return grid;
}

double card_bytes_needed(const Problem& problem) {
  const Index arrays = method_arrays(problem) +
                       (is_relaxation(problem.method) ? ring_arrays(problem.method) : 0) +
                       (std::holds_alternative<double>(problem.source) ? 0 : 1);
  const Size& size = problem.size;
  return static_cast<double>(arrays * cell_bytes(problem.precision)) *
         static_cast<double>(padded_columns(problem)) * static_cast<double>(size.rows) *
         static_cast<double>(size.planes.value_or(1));
}

void check_card(const Problem& problem) {
  const Card card = find_card();
  const double bytes = card_bytes_needed(problem);
  if (bytes <= card.free_bytes) return;
  fail(Code{"device-memory"}, {}, "a field of {} needs about {} on the {}, which has {} free",
       to_string(problem.size), format_bytes(bytes), card.name, format_bytes(card.free_bytes));
}

double plain_residual(const Problem& problem, Values field) {
  return solve({.size = problem.size,
                .method = problem.method,
                .omega = problem.omega,
                .precision = problem.precision,
                .start = std::move(field),
                .source = problem.source,
                .maxit = 1,
                .plain = true,
                .threads = problem.threads})
      .residuals.front();
}

void fail_no_card(const std::string& cause, std::string hint) {
  throw Error(error(Code{"no-device"}, {}, "the device cuda cannot be used: {}", cause)
                  .with_note(std::move(hint)));
}

void fail_card_memory(double bytes) {
  fail(Code{"device-memory"}, {}, "the GPU has no room for {} more", format_bytes(bytes));
}

void fail_card(std::string_view cause) {
  fail(Code{"device-failed"}, {}, "CUDA reports a failure: {}", cause);
}

#ifndef WEFT_CUDA
Card find_card() {
  fail_no_card("this Weft was built without CUDA",
               "build it with the CMake option -DWEFT_CUDA=ON, or use --device cpu");
}

template <class T>
std::unique_ptr<Backend<T>> cuda_backend(const Problem& /*problem*/) {
  find_card();
  return nullptr;
}

template std::unique_ptr<Backend<float>> cuda_backend(const Problem&);
template std::unique_ptr<Backend<double>> cuda_backend(const Problem&);
#endif

}  // namespace weft::host
