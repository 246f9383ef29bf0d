// What an instruction works on: the PE's memory, its channels, and the time on its pipeline. A
// channel is a socket or a FIFO.
#pragma once

#include "fabric/core/gates.hpp"
#include "fabric/core/threads.hpp"
#include "fabric/step.hpp"

namespace weft::fabric {

/// What running an instruction returns if it advanced. Otherwise it returns when it could, as
/// Gates::ready does; that is the present if it is ready but its turn's size is not known yet.
inline constexpr Tick advanced = -1;

/// It lasts for one step of a core. Whatever outlasts the step is in the tile.
struct Datapath {
  Tile& tile;
  const Moment& moment;
  const MachineSpec& machine = *moment.world->machine;
  Frame frame = tile.frame();
  Gates gates{tile, moment.now, machine.ramp.latency};
  int running = 0;          ///< The thread that is offered the turn.
  Tick time = 0;            ///< When the instruction at hand starts.
  Tick until = 0;           ///< The running thread has every turn that starts before this.
  Tick router_due = never;  ///< The first tick at which the router has something new to do.

  Threads threads() const { return Threads(tile); }
  Thread& thread() const { return tile.threads()[running]; }
  Cycle clock() const { return moment.world->epoch + time; }
  Probe* probe() const { return moment.world->probe; }

  /// Ends the instruction at hand, which took `cycles` more.
  Tick retire(int cycles) {
    time += cycles;
    thread().stage = Thread::Stage::start;
    ++thread().pc;
    return advanced;
  }

  Bits receive(const Operand& source) {
    const bool fifo = source.kind == Operand::Kind::fifo;
    return wrap(source.type, fifo ? frame.pop(gates.fifo(source)) : receive(gates.input(source)));
  }

  Bits receive(Queue& queue) {
    if (queue.producer_waits) {
      queue.producer_waits = false;
      router_due = std::min(router_due, time + 1);
    }
    return queue.pop(time).payload;
  }

  /// The wavelet is in the queue once the turn's `cycles` are over.
  void send(const Operand& destination, Wavelet wavelet, int cycles) {
    if (destination.kind == Operand::Kind::fifo) {
      return frame.push(gates.fifo(destination), wavelet.payload);
    }
    if (words_of(destination.type) == 1 && wavelet.kind == Wavelet::Kind::data) {
      wavelet.payload &= 0xffffU;
    }
    gates.output(destination).push(wavelet, enter_ramp(destination, cycles));
  }

  /// Tells the router of a turn that sends on a socket, and returns when its wavelets get there.
  Tick enter_ramp(const Operand& socket, int cycles) {
    const Tick arrival = time + cycles + machine.ramp.latency;
    gates.output(socket).sender_pc = thread().pc;
    tile.pending |= gates.output_lane(socket);
    router_due = std::min(router_due, arrival);
    return arrival;
  }
};

/// Throws a Fault if another thread stands at an instruction that uses a queue of this one.
void check_queues_unshared(const Datapath& path, const Decoded& instruction);

// Each of these runs the instruction of the running thread, or some of its turns.

Tick run_transfer(Datapath& path, const Decoded& instruction);
Tick run_vector(Datapath& path, const Decoded& instruction);
/// For Form::other, which never waits.
void run_other(Datapath& path, const Decoded& instruction);

}  // namespace weft::fabric
