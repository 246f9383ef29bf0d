// Records a period while the ordinary engine steps it, on one thread.
#pragma once

#include "engine/forward/budget.hpp"
#include "engine/forward/record/recording.hpp"
#include "engine/forward/steering.hpp"
#include "engine/scheduler.hpp"
#include "fabric/witness.hpp"

namespace weft::engine::forward {

class Recorder : public fabric::Witness {
 public:
  /// At the cut where the period starts.
  Recorder(fabric::Fabric& fabric, Scheduler& scheduler, const SteeringTable& steering, Cycle cut,
           Cycle period, Budget& budget);
  /// Between any two windows. It leaves no sign in the fabric.
  ~Recorder() override { stop(); }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Throws a Refusal if there is no point in going on.
  void check() const;
  /// At the cut where the period ends. It may throw a Refusal.
  Recording finish();
  /// For a recording of a whole run, in which nothing steps from period to period.
  Recording finish_run();

  /// Gives it streams beyond those of the host, which its owner then tells it of.
  void add_streams(int count);
  const Recording& so_far() const { return recording_; }

  void offered(const fabric::Datapath& path, const fabric::Decoded& instruction) override;
  void ran(const fabric::Datapath& path, const fabric::Decoded& instruction) override;
  void steered(Bits value) override;
  void read(const fabric::Datapath& path, const Register& which, Word word) override;
  void wrote(const Register& which, Word word) override;
  void latched(int thread) override;
  void operated(std::uint32_t steps, fabric::Stop stop) override;
  void strayed() override { obstacle_ = Obstacle::stray_address; }
  Bits sent(Bits value) override;
  Bits received(fabric::Wavelet wavelet) override;
  Bits streamed_in(int stream, Bits value) override;
  Bits streamed_out(int stream, fabric::Wavelet wavelet) override;

 protected:
  Budget& budget() const { return budget_; }

 private:
  /// What it must know of a PE only until the period ends.
  struct Notes {
    Cycle first_count = 0;  ///< Of its cycle counter, at the first cut.
    std::uint32_t sends = 0;
    bool sets_counter = false;
    fabric::ThreadSet latched = 0;  ///< The threads whose latches the trace has told of.
    // If the last entry is of an unfinished vector instruction, further turns only add to it.
    std::int32_t open_thread = -1;
    std::uint32_t open_at = 0;  ///< Where its count of elements starts in the trace.
    std::uint32_t open_count = 0;
  };

  void stop();
  TicketId issue(const Ticket& ticket);
  TicketId ticket_of(fabric::Wavelet wavelet);
  void add_reading(Reading reading);
  void offer_vector(const fabric::Datapath& path, const fabric::Decoded& instruction);
  void offer_operation(const fabric::Datapath& path);
  void note_turns_of_operation(const fabric::Datapath& path);
  void finish_counter(std::size_t index, const fabric::Core& core);

  fabric::Fabric& fabric_;
  Scheduler& scheduler_;
  const SteeringTable& steering_;
  Cycle end_;
  Cycle period_;
  Budget& budget_;
  Recording recording_;
  std::vector<Notes> notes_;
  std::optional<Obstacle> obstacle_;

  // Of the instruction at hand.
  std::size_t pe_ = 0;
  std::string entry_;  ///< Empty if it adds to the open one.
  bool is_vector_ = false;
  const fabric::LoopNest* nest_ = nullptr;
  fabric::LoopNest resolved_;
  std::int64_t done_before_ = 0;
  // Of a vector operation.
  std::size_t steered_from_ = 0;  ///< In the entry.
  std::uint32_t steps_ = 0;
  fabric::Stop stop_;
};

}  // namespace weft::engine::forward
