// The engine's peer: the solver as a plain SystemC model. It has a thread for each PE and sc_fifo
// links of depth 4, and no routers, queues or microthreads. It waits as seldom as a timed model
// can: once for each cycle of the halo, once for the update, and twice in the allreduce. It moves
// the same values, so its residual must be the solver's.
#pragma once

namespace weft::bench {

/// The side of each PE's block. It is a constant, so that the peer's loops can be unrolled.
constexpr int block = 6;

struct SystemcRun {
  double seconds = 0;  ///< Of simulation alone, without building the model.
  float residual = 0;
};

/// From u = 0 with f = 1. SystemC can elaborate only once, so this runs in a child process.
SystemcRun run_systemc(int side, int sweeps);

}  // namespace weft::bench
