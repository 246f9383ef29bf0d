#include "benchmarks/engine_bench_systemc.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <systemc>
#include <vector>

#include "base/geometry.hpp"

// The library brings a `main` of its own, which wants this even though it is never called.
[[gnu::visibility("default")]] int sc_main(int /*count*/, char** /*arguments*/) { return 0; }

namespace weft::bench {
namespace {

using Link = sc_core::sc_fifo<float>;

class Pe : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Pe);
  Pe(const sc_core::sc_module_name& name, int block, int sweeps)
      : sc_module(name), block_(block), sweeps_(sweeps), u_(block + 2, block + 2), next_(u_) {
    SC_THREAD(run);
    set_stack_size(32 << 10);
  }

  std::array<Link, link_ports.size()> inputs{Link(4), Link(4), Link(4), Link(4)};
  std::array<Link*, link_ports.size()> outputs{};  ///< Null at the edge.
  float residual = 0;

 private:
  void run() {
    wait(sc_core::SC_ZERO_TIME);
    for (int sweep = 0; sweep < sweeps_; ++sweep) {
      exchange();
      residual = allreduce(update());
    }
  }

  void exchange() {
    for (int k = 1; k <= block_; ++k) {
      const std::array<Coord, 4> edge{{{1, k}, {block_, k}, {k, block_}, {k, 1}}};
      for (const Port port : link_ports) send(port, u_[edge[number(port)]]);
      for (const Port port : link_ports) {
        wait(cycle_);
        u_[neighbor(edge[number(port)], port)] = receive(port);
      }
    }
  }

  float update() {
    float change = 0;
    for (int y = 1; y <= block_; ++y) {
      for (int x = 1; x <= block_; ++x) {
        next_[{x, y}] =
            0.25F * (u_[{x, y - 1}] + u_[{x, y + 1}] + u_[{x - 1, y}] + u_[{x + 1, y}] + 1);
        const float step = next_[{x, y}] - u_[{x, y}];
        change += step * step;
      }
    }
    std::swap(u_, next_);
    wait(cycle_ * 322);
    return change;
  }

  float allreduce(float sum) {
    sum += receive(Port::left);
    send(Port::right, sum);
    if (outputs[number(Port::right)] != nullptr) {
      sum = receive(Port::right);
    } else {
      sum += receive(Port::down);
      send(Port::up, sum);
      if (outputs[number(Port::up)] != nullptr) sum = receive(Port::up);
      send(Port::down, sum);
    }
    send(Port::left, sum);
    return sum;
  }

  void send(Port port, float value) {
    if (Link* link = outputs[number(port)]) link->write(value);
  }
  float receive(Port port) {
    return outputs[number(port)] != nullptr ? inputs[number(port)].read() : 0;
  }

  sc_core::sc_time cycle_{1, sc_core::SC_NS};
  int block_;
  int sweeps_;
  Grid<float> u_;
  Grid<float> next_;
};

SystemcRun simulate(int side, int block, int sweeps) {
  Grid<Pe*> pes(side, side);  // They last until the process ends.
  for (Pe*& pe : pes.cells) pe = new Pe(sc_core::sc_gen_unique_name("pe"), block, sweeps);
  for_each_coord(pes, [&](Coord at) {
    for (const Port port : link_ports) {
      if (!pes.contains(neighbor(at, port))) continue;
      pes[at]->outputs[number(port)] = &pes[neighbor(at, port)]->inputs[number(opposite(port))];
    }
  });
  sc_core::sc_start(sc_core::SC_ZERO_TIME);  // Makes the threads' stacks.
  const auto start = std::chrono::steady_clock::now();
  sc_core::sc_start();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {taken.count(), pes.cells.front()->residual};
}

}  // namespace

SystemcRun run_systemc(int side, int block, int sweeps) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  SystemcRun run;
  const pid_t child = fork();
  if (child == 0) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    run = simulate(side, block, sweeps);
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
