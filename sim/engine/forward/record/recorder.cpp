#include "engine/forward/record/recorder.hpp"

#include <cstring>

#include "engine/forward/trace.hpp"
#include "fabric/core/datapath.hpp"

namespace weft::engine::forward {
namespace {

using fabric::Wavelet;

// The step of the cycle counter is known only when the period ends. Until then these stand for it.
constexpr Bits counter_step = ~Bits{0};
constexpr Bits latched_earlier = counter_step - 1;

/// Always in the same order, for fabrics in the same timing state.
std::vector<Bits*> payloads_in_flight(fabric::Fabric& fabric) {
  std::vector<Bits*> payloads;
  for (fabric::Tile* tile : fabric.tiles()) {
    if (tile == nullptr) continue;
    for (const fabric::Buffer& buffer : tile->plan->floor->buffers) {
      fabric::Queue& queue = tile->queue(buffer.queue);
      for (int i = 0, size = queue.size(); i < size; ++i) {
        fabric::Slot& slot = queue.behind_head(i);
        if (slot.wavelet().kind == Wavelet::Kind::data) payloads.push_back(&slot.payload());
      }
    }
  }
  for (auto& waiting : fabric.world().cable_ends) {
    for (auto& [arrival, wavelet] : waiting) {
      if (wavelet.kind == Wavelet::Kind::data) payloads.push_back(&wavelet.payload);
    }
  }
  return payloads;
}

/// A vector grows by doubling, so on average it holds half as much again.
constexpr std::size_t grown(std::size_t bytes) { return bytes + bytes / 2; }

}  // namespace

Recorder::Recorder(fabric::Fabric& fabric, Scheduler& scheduler, const SteeringTable& steering,
                   Cycle cut, Cycle period, Budget& budget)
    : fabric_(fabric),
      scheduler_(scheduler),
      steering_(steering),
      end_(cut + period),
      period_(period),
      budget_(budget),
      recording_{
          .pes = std::vector<PeRecording>(fabric.tiles().size()),
          .streamed_in = std::vector<std::uint32_t>(fabric.world().words_sent.size()),
          .streamed_out = std::vector<std::vector<TicketId>>(fabric.world().words_received.size())},
      notes_(fabric.tiles().size()) {
  budget.take(notes_.size() * (sizeof(PeRecording) + sizeof(Notes)));
  for (Bits* payload : payloads_in_flight(fabric))
    *payload = issue(Ticket{.value = *payload, .origin = Ticket::Origin::in_flight});
  for (std::size_t index = 0; fabric::Tile * tile : fabric.tiles()) {
    Notes& notes = notes_[index++];
    if (!has_code(tile)) continue;
    tile->watched = true;
    notes.first_count = tile->core().count_at(cut);
  }
  fabric.world().witness = this;
  scheduler.shares_windows = false;
}

void Recorder::stop() {
  if (fabric_.world().witness == nullptr) return;
  fabric_.world().witness = nullptr;
  scheduler_.shares_windows = true;
  for (fabric::Tile* tile : fabric_.tiles()) {
    if (tile != nullptr) tile->watched = false;
  }
  recording_.payloads = payloads_in_flight(fabric_);
  for (Bits* payload : recording_.payloads) {
    recording_.left_in_flight.push_back(*payload);
    *payload = recording_.tickets[*payload].value;
  }
}

void Recorder::check() const {
  if (obstacle_) throw Refusal{*obstacle_};
  if (!budget_.has_memory()) throw Refusal{Obstacle::memory};
}

Recording Recorder::finish() {
  stop();
  check();
  for (std::size_t index = 0; index < notes_.size(); ++index) {
    fabric::Tile* tile = fabric_.tiles()[index];
    if (has_code(tile)) finish_counter(index, tile->core());
  }
  notes_ = {};
  return std::move(recording_);
}

Recording Recorder::finish_run() {
  stop();
  check();
  return std::move(recording_);
}

void Recorder::add_streams(int count) {
  recording_.streamed_in.resize(recording_.streamed_in.size() + count);
  recording_.streamed_out.resize(recording_.streamed_out.size() + count);
}

/// A counter that is only started and stopped gains the same in every period. One that is set does
/// so only if it gains nothing.
void Recorder::finish_counter(std::size_t index, const fabric::Core& core) {
  const Cycle step = core.count_at(end_) - notes_[index].first_count;
  if (notes_[index].sets_counter && step != 0) throw Refusal{Obstacle::counter_set};
  PeRecording& pe = recording_.pes[index];
  if (pe.latch) pe.latch->step = step;
  for (Reading& reading : pe.readings) {
    if (reading.step == counter_step) reading.step = step;
    if (reading.step != latched_earlier) continue;
    reading = pe.latch ? Reading{pe.latch->value - step, pe.latch->step} : Reading{reading.value};
  }
}

void Recorder::offered(const fabric::Datapath& path, const fabric::Decoded& instruction) {
  if (!has_values(instruction.op)) return;
  const auto [x, y] = path.moment.pe;
  pe_ = std::size_t{1} * (y - fabric_.rows().begin) * fabric_.width() + x;
  is_vector_ = instruction.loop != nullptr;
  entry_.clear();
  if (notes_[pe_].open_thread != path.running) {
    const std::int32_t pc = path.thread().pc;
    append(entry_, pc);
    for (const Operand& variable : steering_[path.tile].variables[pc])
      append(entry_, path.frame.read(variable));
  }
  if (is_vector_) offer_vector(path, instruction);
  if (instruction.op == Op::run_operation) offer_operation(path);
}

void Recorder::offer_operation(const fabric::Datapath& path) {
  if (!entry_.empty()) {
    const bool is_older = (notes_[pe_].latched & fabric::thread_bit(path.running)) == 0;
    append(entry_, path.running);
    std::span<const unsigned char> latch;
    if (is_older) latch = path.tile.latch(path.running).as_bytes();
    append(entry_, static_cast<Bits>(latch.size()));
    for (const unsigned char byte : latch) append(entry_, byte);
  }
  steered_from_ = entry_.size();
}

void Recorder::latched(int thread) {
  notes_[pe_].latched |= fabric::thread_bit(thread);
  append(entry_, thread);
}

void Recorder::operated(std::uint32_t steps, fabric::Stop stop) {
  steps_ = steps;
  stop_ = stop;
}

/// The entry stays open until a turn is steered by some value, or ends the operation.
void Recorder::note_turns_of_operation(const fabric::Datapath& path) {
  std::string& trace = recording_.pes[pe_].trace;
  Notes& notes = notes_[pe_];
  notes.latched |= fabric::thread_bit(path.running);
  if (steered_from_ > 0) {
    trace.append(entry_, 0, steered_from_);
    notes.open_at = trace.size();
    notes.open_count = 0;
  }
  trace.resize(notes.open_at);
  append(trace, notes.open_count += steps_);
  append(trace, static_cast<Bits>(stop_.cause));
  if (stop_.cause != fabric::Stop::Cause::none) append(trace, stop_.operand);
  trace.append(entry_, steered_from_);
  const bool stays_open =
      stop_.cause == fabric::Stop::Cause::none && entry_.size() == steered_from_;
  notes.open_thread = stays_open ? path.running : -1;
}

void Recorder::offer_vector(const fabric::Datapath& path, const fabric::Decoded& instruction) {
  const fabric::Thread& thread = path.thread();
  if (!instruction.fixed) resolved_ = resolve(instruction, path.frame, path.machine.core.banks);
  nest_ = instruction.fixed ? &instruction.fixed->nest : &resolved_;
  done_before_ = thread.elements_done(*nest_, path.frame);
  if (entry_.empty()) return;

  if (thread.stage == fabric::Thread::Stage::cursor) {
    const fabric::Walk& walk = nest_->walks[instruction.row_operand];
    if (!nest_->safe || done_before_ < 0 || thread.stride != walk.strides[0] ||
        thread.address != walk.first + done_before_ * walk.strides[0])
      obstacle_ = Obstacle::race;
  }
  if (!nest_->endless && !std::in_range<Bits>(nest_->elements())) obstacle_ = Obstacle::memory;
  append(entry_,
         static_cast<Bits>(thread.stage == fabric::Thread::Stage::start    ? Resumption::start
                           : thread.stage == fabric::Thread::Stage::cursor ? Resumption::cursor
                                                                           : Resumption::indices));
  append(entry_, nest_->endless ? 0 : static_cast<Bits>(done_before_));
}

void Recorder::ran(const fabric::Datapath& path, const fabric::Decoded& instruction) {
  if (!has_values(instruction.op) || !budget_.has_memory()) return;
  std::string& trace = recording_.pes[pe_].trace;
  Notes& notes = notes_[pe_];
  budget_.take(grown(entry_.size()));
  if (instruction.op == Op::run_operation) return note_turns_of_operation(path);
  trace += entry_;
  notes.open_thread = -1;
  if (instruction.op == Op::begin_phase || instruction.op == Op::end_phase) {
    Cycle began = 0;
    std::memcpy(&began, path.frame.at(instruction.a.value), sizeof began);
    add_reading({began, static_cast<Bits>(period_)});
  }
  if (!is_vector_) return;

  if (!entry_.empty()) {
    notes.open_at = trace.size();
    notes.open_count = 0;
  }
  const bool has_ended = path.thread().stage == fabric::Thread::Stage::start;
  const std::int64_t done =
      has_ended ? nest_->elements() : path.thread().elements_done(*nest_, path.frame);
  trace.resize(notes.open_at);
  append(trace, notes.open_count += static_cast<Bits>(done - done_before_));
  if (!has_ended) notes.open_thread = path.running;
}

void Recorder::steered(Bits value) {
  if (is_vector_) obstacle_ = Obstacle::vector_on_register;
  append(entry_, value);
}

void Recorder::add_reading(Reading reading) {
  budget_.take(grown(sizeof reading));
  if (budget_.has_memory()) recording_.pes[pe_].readings.push_back(reading);
}

void Recorder::read(const fabric::Datapath& path, const Register& which, Word word) {
  if (which.kind != Register::Kind::counter)
    return add_reading({.value = word, .is_row_id = which.kind == Register::Kind::row_id});
  const fabric::Core& core = path.tile.core();
  const Reading now{core.count_at(path.clock()), counter_step};
  std::optional<Reading>& latch = recording_.pes[pe_].latch;
  if (which.word == 0) latch = now;
  if (latch || !core.counter_latch) return add_reading(latch.value_or(now));
  add_reading({Cycle{*core.counter_latch} << 16, latched_earlier});
}

void Recorder::wrote(const Register& which, Word word) {
  notes_[pe_].sets_counter |= which.kind == Register::Kind::counter;
  steered(word);
}

TicketId Recorder::issue(const Ticket& ticket) {
  budget_.take(sizeof ticket);
  recording_.tickets.push_back(ticket);
  return recording_.tickets.size() - 1;
}

TicketId Recorder::ticket_of(Wavelet wavelet) {
  return wavelet.kind == Wavelet::Kind::data
             ? wavelet.payload
             : issue(Ticket{.value = wavelet.payload, .origin = Ticket::Origin::constant});
}

Bits Recorder::sent(Bits value) {
  return issue(
      Ticket{value, static_cast<std::uint32_t>(pe_), notes_[pe_].sends++, Ticket::Origin::sent});
}

Bits Recorder::received(Wavelet wavelet) {
  budget_.take(grown(sizeof(TicketId)));
  return recording_.tickets[recording_.pes[pe_].receives.emplace_back(ticket_of(wavelet))].value;
}

Bits Recorder::streamed_in(int stream, Bits value) {
  return issue(Ticket{value, static_cast<std::uint32_t>(stream), recording_.streamed_in[stream]++,
                      Ticket::Origin::stream});
}

Bits Recorder::streamed_out(int stream, Wavelet wavelet) {
  return recording_.tickets[recording_.streamed_out[stream].emplace_back(ticket_of(wavelet))].value;
}

}  // namespace weft::engine::forward
