// The engine's peer: the solver as a plain SystemC model. It has a thread for each PE, sc_fifo
// links of depth 4, one wait for each halo wavelet and one for the update, and no routers, queues
// or microthreads. It moves the same values, so its residual must be the solver's.
#pragma once

namespace weft::bench {

struct SystemcRun {
  double seconds = 0;  ///< Of simulation alone, without building the model.
  float residual = 0;
};

/// From u = 0 with f = 1. SystemC can elaborate only once, so this runs in a child process.
SystemcRun run_systemc(int side, int block, int sweeps);

}  // namespace weft::bench
