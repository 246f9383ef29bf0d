#include "benchmarks/engine_bench_systemc.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <systemc>

#include "base/geometry.hpp"

// The library brings a `main` of its own, which wants this even though it is never called.
[[gnu::visibility("default")]] int sc_main(int /*count*/, char** /*arguments*/) { return 0; }

namespace weft::bench {
namespace {

using Link = sc_core::sc_fifo<float>;

/// A PE's two ends of one kind of link. Each is null where there is no such neighbor.
struct Ends {
  Link* in = nullptr;
  Link* out = nullptr;
};

class Pe : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Pe);
  Pe(const sc_core::sc_module_name& name, int sweeps) : sc_module(name), sweeps_(sweeps) {
    SC_THREAD(run);
    set_stack_size(32 << 10);
  }

  std::array<Ends, 4> halo;  ///< Left, right, down and up.
  Ends row;                  ///< Partial sums, to the right.
  Ends column;               ///< Partial sums, up the last column.
  Link* total_in = nullptr;
  Link* total_left = nullptr;
  Link* total_down = nullptr;
  float residual = 0;

 private:
  void run() {
    for (int sweep = 0; sweep < sweeps_; ++sweep) {
      exchange();
      residual = allreduce(update());
    }
    wait();  // For good: ending N threads costs SystemC N² steps, which would swamp the timing.
  }

  /// Point `k` along a side: of the block itself, or with `ghost` 1 of the halo beyond it.
  float& edge(int side, int k, int ghost) {
    const int across = side % 2 == 0 ? 1 - ghost : block + ghost;
    return side < 2 ? u_[k][across] : u_[across][k];
  }

  void exchange() {
    for (int k = 1; k <= block; ++k) {
      for (int side = 0; side < 4; ++side) {
        if (halo[side].out) halo[side].out->write(edge(side, k, 0));
      }
      wait(cycle_);
      for (int side = 0; side < 4; ++side) {
        if (halo[side].in) edge(side, k, 1) = halo[side].in->read();
      }
    }
  }

  float update() {
    std::array<std::array<float, block>, block> next;
    for (int y = 1; y <= block; ++y) {
      for (int x = 1; x <= block; ++x) {
        next[y - 1][x - 1] =
            0.25F * (u_[y - 1][x] + u_[y + 1][x] + u_[y][x - 1] + u_[y][x + 1] + 1);
      }
    }
    float change = 0;
    for (int y = 1; y <= block; ++y) {
      for (int x = 1; x <= block; ++x) {
        const float step = next[y - 1][x - 1] - u_[y][x];
        change += step * step;
        u_[y][x] = next[y - 1][x - 1];
      }
    }
    wait(322 * cycle_);
    return change;
  }

  float allreduce(float sum) {
    if (row.in) sum += row.in->read();
    if (column.in) sum += column.in->read();
    wait(20 * cycle_);  // To receive, add and send.
    if (Link* onward = row.out ? row.out : column.out) onward->write(sum);
    if (total_in) {
      sum = total_in->read();
      wait(cycle_);  // A hop of the multicast.
    }
    if (total_left) total_left->write(sum);
    if (total_down) total_down->write(sum);
    return sum;
  }

  sc_core::sc_time cycle_{1, sc_core::SC_NS};
  int sweeps_;
  std::array<std::array<float, block + 2>, block + 2> u_{};
};

void connect(Link*& out, Link*& in) { out = in = new Link(4); }

SystemcRun simulate(int side, int sweeps) {
  Grid<Pe*> pes(side, side);  // They and their links last until the process ends.
  for (Pe*& pe : pes.cells) pe = new Pe(sc_core::sc_gen_unique_name("pe"), sweeps);
  for_each_coord(pes, [&](Coord at) {
    Pe& pe = *pes[at];
    if (at.x + 1 < side) {
      Pe& right = *pes[{at.x + 1, at.y}];
      connect(pe.halo[1].out, right.halo[0].in);
      connect(right.halo[0].out, pe.halo[1].in);
      connect(pe.row.out, right.row.in);
      connect(right.total_left, pe.total_in);
    }
    if (at.y + 1 < side) {
      Pe& above = *pes[{at.x, at.y + 1}];
      connect(pe.halo[3].out, above.halo[2].in);
      connect(above.halo[2].out, pe.halo[3].in);
      if (at.x + 1 < side) return;
      connect(pe.column.out, above.column.in);
      connect(above.total_down, pe.total_in);
    }
  });
  sc_core::sc_start(sc_core::SC_ZERO_TIME);  // Makes the threads' stacks.
  const auto start = std::chrono::steady_clock::now();
  sc_core::sc_start();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {taken.count(), pes.cells.front()->residual};
}

}  // namespace

SystemcRun run_systemc(int side, int sweeps) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  SystemcRun run;
  const pid_t child = fork();
  if (child == 0) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    run = simulate(side, sweeps);
    std::_Exit(write(ends[1], &run, sizeof run) == sizeof run ? 0 : 1);
  }
  close(ends[1]);
  const bool answered = read(ends[0], &run, sizeof run) == sizeof run;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  if (!answered) throw std::runtime_error("the SystemC model failed");
  return run;
}

}  // namespace weft::bench
