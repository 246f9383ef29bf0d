// What an instruction works on: the PE's memory, its channels, and the time on its pipeline. A
// channel is a socket, a FIFO, or a descriptor that stands for one of those or for memory.
#pragma once

#include "fabric/core/gates.hpp"
#include "fabric/core/threads.hpp"
#include "fabric/plan/tallies.hpp"
#include "fabric/step.hpp"
#include "fabric/witness.hpp"

namespace weft::fabric {

/// What running an instruction returns if it advanced. Otherwise it returns when it could, as
/// Gates::ready does; that is the present if it is ready but its turn's size is not known yet.
inline constexpr Tick advanced = -1;

/// It lasts for one step of a core. Whatever outlasts the step is in the tile.
struct Datapath {
  Tile& tile;
  const Moment& moment;
  Witness* witness = nullptr;
  const MachineSpec& machine = *moment.world->machine;
  Frame frame{tile.memory(), tile.kernel(), this};
  Gates gates{tile, moment.now, machine.ramp.latency};
  std::int64_t* runs = moment.journal->runs.data() + tile.plan->first_tally;
  int running = 0;          ///< The thread that is offered the turn.
  Tick time = 0;            ///< When the instruction at hand starts.
  Tick until = 0;           ///< The running thread has every turn that starts before this.
  Tick router_due = never;  ///< The first tick at which the router has something new to do.
  ThreadSet starved = 0;    ///< Some that cannot go on before Gates::next_arrival.

  Threads threads() const { return Threads(tile); }
  Thread& thread() const { return tile.threads()[running]; }
  Cycle clock() const { return moment.world->epoch + time; }
  Probe* probe() const { return moment.world->probe; }

  void count(const Decoded& instruction, std::int64_t elements = 1) const {
    runs[instruction.tally] += elements;
  }
  void count(const Decoded& operation, OperationTally which, std::int64_t events = 1) const {
    runs[operation.tally + static_cast<int>(which)] += events;
  }

  /// Ends the instruction at hand, which took `cycles` more.
  Tick retire(int cycles) {
    time += cycles;
    thread().stage = Thread::Stage::start;
    ++thread().pc;
    return advanced;
  }

  Bits receive(const Operand& source) {
    if (is_socket(source)) return wrap(source.type, receive(gates.input(source)));
    const bool fifo = source.kind == Operand::Kind::fifo;
    return wrap(source.type, fifo ? frame.pop(gates.fifo(source)) : read_described(source));
  }

  Bits receive(Queue& queue) {
    const Wavelet wavelet = pop(queue);
    return witness != nullptr ? witness->received(wavelet) : wavelet.payload;
  }

  Wavelet pop(Queue& queue) {
    if (queue.producer_waits) {
      queue.producer_waits = false;
      router_due = std::min(router_due, time + 1);
    }
    return queue.pop(time);
  }

  /// The wavelet is in the queue once the turn's `cycles` are over.
  void send(const Operand& destination, Wavelet wavelet, int cycles) {
    if (!is_socket(destination)) {
      return destination.kind == Operand::Kind::fifo
                 ? frame.push(gates.fifo(destination), wavelet.payload)
                 : write_described(destination, wavelet.payload, cycles);
    }
    if (wavelet.kind == Wavelet::Kind::data) {
      if (words_of(destination.type) == 1) wavelet.payload &= 0xffffU;
      if (witness != nullptr) wavelet.payload = witness->sent(wavelet.payload);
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

  void steered_by(Bits value) const {
    if (witness != nullptr) witness->steered(value);
  }

  // descriptors.cpp
  Bits read_described(const Operand& source);
  void write_described(const Operand& destination, Bits value, int cycles);

  /// Says where and when a fault happened.
  Fault placed(Fault fault) const {
    fault.cycle = clock();
    fault.pe = moment.pe;
    fault.pc = thread().pc;
    return fault;
  }

  /// Notes a fault that does not stop the run.
  void excuse(Fault fault) const {
    moment.journal->excuse(tile.plan->floor->kind->kernel, placed(std::move(fault)));
  }

  /// An access has gone out of bounds. That throws, unless the kernel is lenient: then a write is
  /// dropped, and a read gives what this returns.
  Bits stray(Fault fault, bool writes) const {
    fault.writes = writes;
    if (!frame.kernel().lenient) throw std::move(fault);
    if (witness != nullptr && fault.kind == Fault::Kind::address) witness->strayed();
    excuse(std::move(fault));
    return 0;
  }
};

/// Throws a Fault if another thread stands at an instruction that uses a queue of these.
void check_queues_unshared(const Datapath& path, const Channels& channels);

// Each of these runs the instruction of the running thread, or some of its turns.

Tick run_transfer(Datapath& path, const Decoded& instruction);
Tick run_described(Datapath& path, const Decoded& instruction);
Tick run_on_registers(Datapath& path, const Decoded& instruction);
Tick run_next_task(Datapath& path, const Decoded& instruction);
Tick run_vector(Datapath& path, const Decoded& instruction);
Tick run_read_queue(Datapath& path, const Decoded& instruction);
Tick run_operation(Datapath& path, const Decoded& instruction);
void begin_operation(Datapath& path, const Decoded& instruction);
/// For the instructions from `activate` to `watch_queue`.
void change_task(const Datapath& path, const Instruction& instruction);
/// For Form::other, which never waits.
void run_other(Datapath& path, const Decoded& instruction);

/// The word is one of `action`.
void take_action(const Datapath& path, Word word);

}  // namespace weft::fabric
