// Runs one thread's instructions, once the pipeline has given it a turn.
#pragma once

#include <cstdint>

#include "fabric/frame.hpp"
#include "fabric/gates.hpp"
#include "fabric/step.hpp"

namespace weft::fabric {

class Executor {
 public:
  Executor(Tile& tile, const Moment& moment)
      : tile_(tile),
        core_(tile.core()),
        moment_(moment),
        machine_(*moment.world->machine),
        code_(tile.plan->code->instructions.data()),
        frame_(tile.memory(), *tile.plan->code->kernel),
        gates_(tile, frame_, moment.now, machine_.ramp.latency) {}

  const Gates& gates() const { return gates_; }
  const Decoded& instruction_of(int thread) const { return code_[tile_.threads()[thread].pc]; }
  bool is_gated(int thread) const {
    return instruction_of(thread).gated(tile_.threads()[thread].stage == Thread::Stage::elements);
  }

  /// Gives a thread the turn at `tick`, and further turns that need no queue while they start
  /// before `until`. Returns when the pipeline is free again. That is `tick` itself if the turn's
  /// size is not known yet, and then nothing was done. Throws a Fault.
  Tick run(int thread, Tick tick, Tick until);

  /// Says when and where a fault from `run` happened.
  Fault locate(Fault fault) const;

  /// The first tick at which what has run gives the router something to do.
  Tick router_due() const { return router_due_; }

 private:
  Thread& thread() const { return tile_.threads()[running_]; }
  ThreadSet running_bit() const { return ThreadSet{1} << running_; }
  Cycle clock() const { return moment_.world->epoch + time_; }

  // executor.cpp: scalar instructions.
  bool execute(const Decoded& instruction);
  bool goes_on();
  void run_arithmetic();
  void run_transfer(const Decoded& instruction);
  void run_other(const Decoded& instruction);
  void run_report(const Decoded& instruction);

  // threads.cpp
  void start_thread(const Decoded& instruction);
  void end_thread();
  void check_queues_unshared(const Decoded& instruction) const;

  // registers.cpp
  Bits read_register(const Operand& element) const;
  void write_register(const Operand& element, Bits bits);

  // vector.cpp
  bool run_vector(const Decoded& instruction);
  bool run_vector(const Decoded& instruction, const Shape& shape);
  void run_on_memory(const Decoded& instruction, const Shape& shape, Indices& at);
  bool run_on_queues(const Decoded& instruction, const Shape& shape, Indices& at);
  void run_checked(const Decoded& instruction, const Shape& shape, Indices& at, int count,
                   int cycles);
  void next_row(const Decoded& instruction, const Shape& shape, Indices& at);

  Bits receive(const Operand& source) {
    if (source.kind == Operand::Kind::fifo) {
      return wrap(source.type, frame_.pop(gates_.fifo(source)));
    }
    Queue& queue = gates_.input(source);
    if (queue.producer_waits) {
      queue.producer_waits = false;
      router_due_ = std::min(router_due_, time_ + 1);
    }
    return wrap(source.type, queue.pop(time_).payload);
  }

  /// The wavelet is in the queue once the turn's `cycles` are over.
  void send(const Operand& destination, Wavelet wavelet, int cycles) {
    if (destination.kind == Operand::Kind::fifo) {
      frame_.push(gates_.fifo(destination), wavelet.payload);
      return;
    }
    if (words_of(destination.type) == 1 && wavelet.kind == Wavelet::Kind::data) {
      wavelet.payload &= 0xffffU;
    }
    const Tick arrival = time_ + cycles + machine_.ramp.latency;
    Queue& queue = gates_.output(destination);
    queue.push(wavelet, arrival);
    queue.sender_pc = thread().pc;
    tile_.pending |= tile_.plan->sockets[destination.value].output_lane;
    router_due_ = std::min(router_due_, arrival);
  }

  Tile& tile_;
  Core& core_;
  const Moment& moment_;
  const MachineSpec& machine_;
  const Decoded* code_;
  Frame frame_;
  Gates gates_;
  int running_ = 0;
  Tick time_ = 0;  ///< When the instruction at hand starts.
  Tick until_ = 0;
  Tick router_due_ = never;
};

}  // namespace weft::fabric
