// Someone who follows the values in a run, as an Observer follows its cycles. The engine uses one
// to find and record what repeats: see engine/forward.
#pragma once

#include "fabric/core/latch.hpp"
#include "fabric/queue.hpp"
#include "image/registers.hpp"

namespace weft::fabric {

struct Datapath;
struct Decoded;

/// It hears from the core of each tile that is `watched`, and from every stream.
class Witness {
 public:
  virtual ~Witness() = default;

  /// The running thread is about to try an instruction, or the next turns of one.
  virtual void offered(const Datapath& /*path*/, const Decoded& /*instruction*/) {}
  /// It has done some or all of that. If it had to wait instead, this is not called.
  virtual void ran(const Datapath& path, const Decoded& instruction) = 0;

  /// The core has waited from Core::free_at until this tick, and has added that to `count`.
  virtual void waited(const Datapath& /*path*/, Tick /*until*/, const Cycle& /*count*/) {}

  // These come between `offered` and `ran`.

  /// A value has decided what happens next: whether a jump is taken, which task is meant, or what a
  /// control wavelet says.
  virtual void steered(Bits /*value*/) {}
  virtual void read(const Datapath& /*path*/, const Register& /*which*/, Word /*word*/) {}
  virtual void wrote(const Register& /*which*/, Word /*word*/) {}
  /// A vector operation has begun, which this thread will run.
  virtual void latched(int /*thread*/) {}
  /// The running thread has taken so many steps of one: see Elements::step.
  virtual void operated(std::uint32_t /*steps*/, Stop /*stop*/) {}
  /// A lenient kernel has used an address at which there is neither memory nor a register.
  virtual void strayed() {}

  // Where data enters the routers, the witness says what payload is to travel. Where a wavelet
  // leaves them, it says what value that stands for.

  virtual Bits sent(Bits value) { return value; }
  virtual Bits received(Wavelet wavelet) { return wavelet.payload; }
  virtual Bits streamed_in(int /*stream*/, Bits value) { return value; }
  virtual Bits streamed_out(int /*stream*/, Wavelet wavelet) { return wavelet.payload; }
};

}  // namespace weft::fabric
