// One visit to a core: its threads take turns on the pipeline for as long as the outcome is known.
#pragma once

#include <cstdint>

#include "fabric/core/frame.hpp"
#include "fabric/core/gates.hpp"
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

  /// Sets Tile::core_due, and returns the first tick at which the router has something new to do.
  template <bool turn_by_turn>
  Tick run();

 private:
  /// What running an instruction returns if it was done. Otherwise it returns when it could be, as
  /// Gates::ready does; that is the present if it is ready but its turn's size is not known yet.
  static constexpr Tick goes_on = -1;

  Thread& thread() const { return tile_.threads()[running_]; }
  ThreadSet running_bit() const { return ThreadSet{1} << running_; }
  const Decoded& instruction_of(int thread) const { return code_[tile_.threads()[thread].pc]; }
  Cycle clock() const { return moment_.world->epoch + time_; }
  Probe* probe() const { return moment_.world->probe; }

  // pipeline.cpp
  template <bool turn_by_turn>
  Tick take_turns();
  template <bool turn_by_turn>
  void end_turn(Tick start);
  template <bool turn_by_turn>
  void wait_until(Tick tick);
  void halt(Fault fault);
  template <bool turn_by_turn>
  Tick run_thread();
  void run_free_instructions(int thread);

  // rows.hpp
  template <Decoded::Form form>
  Tick run_row(const Decoded& instruction, Thread& self);
  Tick start_row(const Decoded& instruction, Thread& self, const Shape& shape);

  // executor.cpp
  Tick run_transfer(const Decoded& instruction);
  void run_other(const Decoded& instruction);
  void run_report(const Decoded& instruction);

  // threads.cpp
  void start_thread(const Decoded& instruction);
  void end_thread();
  void begin_pass();
  void leave_endless();
  void note_read() { tile_.threads()[thread().pass].fresh = false; }
  void check_queues_unshared(const Decoded& instruction) const;

  // registers.cpp
  Bits read_register(const Operand& element) const;
  void write_register(const Operand& element, Bits bits);

  // vector.cpp
  Tick run_vector(const Decoded& instruction);
  Tick run_vector(const Decoded& instruction, const Shape& shape);
  void run_on_memory(const Decoded& instruction, const Shape& shape, Indices& at);
  bool run_on_queues(const Decoded& instruction, const Shape& shape, Indices& at);
  void run_checked(const Decoded& instruction, const Shape& shape, Indices& at, int count,
                   int cycles);
  void next_row(const Decoded& instruction, const Shape& shape, Indices& at);

  Bits receive(const Operand& source) {
    if (source.kind == Operand::Kind::fifo) {
      return wrap(source.type, frame_.pop(gates_.fifo(source)));
    }
    return wrap(source.type, receive(gates_.input(source)));
  }

  Bits receive(Queue& queue) {
    if (queue.producer_waits) {
      queue.producer_waits = false;
      router_due_ = std::min(router_due_, time_ + 1);
    }
    return queue.pop(time_).payload;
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
    gates_.output(destination).push(wavelet, enter_ramp(destination, cycles));
  }

  /// Tells the router of a turn that sends on a socket, and returns when its wavelets get there.
  Tick enter_ramp(const Operand& socket, int cycles) {
    const Tick arrival = time_ + cycles + machine_.ramp.latency;
    gates_.output(socket).sender_pc = thread().pc;
    tile_.pending |= gates_.output_lane(socket);
    router_due_ = std::min(router_due_, arrival);
    return arrival;
  }

  Tile& tile_;
  Core& core_;
  const Moment& moment_;
  const MachineSpec& machine_;
  const Decoded* code_;
  Frame frame_;
  Gates gates_;
  int running_ = 0;
  Tick time_ = 0;   ///< When the instruction at hand starts.
  Tick until_ = 0;  ///< The running thread has every turn that starts before this.
  Tick router_due_ = never;
};

}  // namespace weft::fabric
