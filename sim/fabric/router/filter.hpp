// What a filter does with a wavelet that is bound for the core. image/kernel.hpp says how each is
// set.
#pragma once

#include "fabric/observe/snapshot.hpp"
#include "fabric/queue.hpp"
#include "image/kernel.hpp"

namespace weft::fabric {

inline FilterState first_state(const CounterFilter& filter) {
  return {.count = filter.start, .limit = filter.limit, .last_kept = filter.last_kept};
}

inline bool has_run_out(const CounterFilter& filter, const FilterState& state) {
  return state.laps > (filter.second_limit ? 1 : 0);
}

inline bool keeps(const CounterFilter& filter, const FilterState& state, Wavelet wavelet) {
  const bool is_control = wavelet.kind == Wavelet::Kind::control;
  if (filter.kind == CounterFilter::Kind::range) {
    const auto index = static_cast<std::int32_t>(wavelet.payload >> 16);
    return is_control || (index >= state.count && index <= state.limit);
  }
  if (filter.keeps_only_control) return is_control && state.count == state.last_kept;
  return state.count <= state.last_kept || has_run_out(filter, state);
}

/// Moves the count on for a wavelet, kept or not.
inline void count(const CounterFilter& filter, FilterState& state, Wavelet wavelet) {
  const bool counts =
      wavelet.kind == Wavelet::Kind::control ? filter.counts_control : filter.counts_data;
  if (!counts || filter.kind == CounterFilter::Kind::range || has_run_out(filter, state)) return;
  if (state.count++ < state.limit) return;
  state.count = 0;
  if (filter.kind != CounterFilter::Kind::sparse) return;
  ++state.laps;
  state.limit = filter.second_limit.value_or(state.limit);
}

}  // namespace weft::fabric
