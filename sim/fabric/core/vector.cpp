// Vector instructions, turn by turn: the start, each row, and each group of a row.
#include <limits>

#include "fabric/core/block.hpp"
#include "fabric/core/datapath.hpp"

namespace weft::fabric {
namespace {

/// Takes up a vector instruction where its thread left it. Between turns, the place is kept in
/// Thread::stage and the registers of the ranges' indices.
class VectorUnit {
  using Stage = Thread::Stage;

 public:
  VectorUnit(Datapath& path, const Decoded& instruction, const Channels& channels,
             const LoopNest& nest)
      : path_(path),
        instruction_(instruction),
        channels_(channels),
        nest_(nest),
        stage_(path.thread().stage) {}

  Tick run() {
    const bool resumes = stage_ != Stage::start;
    if (resumes) {
      for (int range = 0; range < nest_.depth; ++range) {
        at_[range] = static_cast<std::int32_t>(load(index_register(range), Type::i32));
      }
    } else {
      if (nest_.empty) return path_.retire(instruction_.cycles);
      if (nest_.endless) path_.threads().begin_pass(path_.running);
      path_.time += instruction_.cycles;
      stage_ = first_stage_of_row();
    }

    if (instruction_.form == Decoded::Form::memory_vector) {
      while (path_.time < path_.until && stage_ != Stage::start) run_on_memory();
    } else if (stage_ == Stage::elements) {
      if (resumes && !run_on_channels()) return path_.time;
    } else if (path_.time < path_.until) {
      take_turn_of_row();
    }
    if (stage_ != Stage::start) save_indices();
    return advanced;
  }

 private:
  const VectorLoop& loop() const { return *instruction_.loop; }
  Word* index_register(int range) const { return path_.frame.at(nest_.index_registers[range]); }
  Stage first_stage_of_row() const { return loop().row_cycles > 0 ? Stage::row : Stage::elements; }

  std::int64_t left_in_row() const {
    return nest_.endless ? std::numeric_limits<std::int32_t>::max()
                         : std::int64_t{nest_.high[0]} - at_[0];
  }

  /// An endless range's index wraps.
  void advance(int steps) { at_[0] = static_cast<std::int32_t>(static_cast<Bits>(at_[0]) + steps); }

  void save_indices() const {
    for (int range = 0; range < nest_.depth; ++range) {
      store(index_register(range), Type::i32, at_[range]);
    }
  }

  void take_turn_of_row() {
    path_.time += loop().row_cycles;
    stage_ = Stage::elements;
  }

  /// One turn or, as a Block, all that fit before Datapath::until: whole rows, or else a part of
  /// one.
  void run_on_memory() {
    const std::int64_t left = left_in_row();
    const Tick room = path_.until - path_.time;
    const bool as_block = runs_as_block(instruction_, nest_);
    if (as_block && at_[0] == nest_.low[0] && stage_ == first_stage_of_row() && !nest_.endless) {
      const std::int64_t each = row_cycles(loop(), nest_);
      const std::int64_t rows_left = nest_.depth > 1 ? std::int64_t{nest_.high[1]} - at_[1] : 1;
      if (const auto rows = static_cast<int>(std::min(rows_left, room / each)); rows > 0) {
        run_block(static_cast<int>(left), rows);
        path_.time += static_cast<Tick>(rows * each);
        at_[1] += rows - 1;
        return next_row();
      }
    }
    if (stage_ == Stage::row) return take_turn_of_row();

    const std::int64_t groups = as_block ? divide_up(room, nest_.group_cycles) : 1;
    const auto count = static_cast<int>(std::min(left, groups * loop().group));
    if (as_block) {
      run_block(count, 1);
      advance(count);
    } else {
      run_elements<true>(count);
    }
    path_.time += static_cast<Tick>(divide_up(count, loop().group) * nest_.group_cycles);
    if (left_in_row() == 0) next_row();
  }

  void run_block(int columns, int rows) const {
    Block(instruction_, nest_, at_, columns, rows).run(instruction_, path_.frame.at(0));
    path_.count(instruction_, std::int64_t{columns} * rows);
  }

  /// One group. Returns false, having done nothing, if its size is not known yet.
  bool run_on_channels() {
    const auto most = static_cast<int>(std::min<std::int64_t>(loop().group, left_in_row()));
    const std::optional<int> count = path_.gates.group(channels_, path_.time, most);
    if (!count) return false;
    try {
      instruction_.may_walk&& nest_.safe ? run_elements<false>(*count) : run_elements<true>(*count);
    } catch (const Fault&) {
      // A descriptor or a division can fault even in a safe nest. The thread stands at that
      // element.
      save_indices();
      throw;
    }
    // Each element of an endless range is a pass of its own.
    if (channels_.source_count > 0 && !nest_.endless) path_.threads().note_read(path_.running);
    path_.time += nest_.group_cycles;
    if (left_in_row() == 0) next_row();
    return true;
  }

  /// Runs elements of one row. If `checked`, it finds each as scalar code would, from its
  /// subscripts; otherwise from the nest's walks.
  template <bool checked>
  void run_elements(int count) {
    const Frame& frame = path_.frame;
    const auto place = [&](int operand) { return frame.at(nest_.address(operand, at_)); };
    const auto fetch = [&](const Operand& source, int operand) {
      if (source.is_channel()) return path_.receive(source);
      if (checked) return frame.read(source);
      return in_storage(source) ? load(place(operand), source.type) : Bits(source.value);
    };
    const Operand& destination = instruction_.destination;
    for (int i = 0; i < count; ++i, advance(1)) {
      if (checked) save_indices();
      Bits value = fetch(instruction_.a, 1);
      if (!checked && instruction_.op == Op::move) {
        value = wrap(instruction_.type, value);
      } else {
        const Bits b = fetch(instruction_.b, 2);
        const Bits c = fetch(instruction_.c, 3);
        value = checked_compute(instruction_.op, instruction_.type, value, b, c);
      }
      if (destination.is_channel()) {
        path_.send(destination, {value}, nest_.group_cycles);
      } else {
        checked ? frame.write(destination, value) : store(place(0), destination.type, value);
      }
      path_.count(instruction_);
    }
  }

  /// Moves to the start of the next row, or past the instruction.
  void next_row() {
    at_[0] = nest_.low[0];
    stage_ = first_stage_of_row();
    for (int range = 1; range < nest_.depth; ++range) {
      if (++at_[range] < nest_.high[range]) return;
      at_[range] = nest_.low[range];
    }
    path_.retire(0);
  }

  Datapath& path_;
  const Decoded& instruction_;
  const Channels& channels_;
  const LoopNest& nest_;
  Stage& stage_;
  Indices at_ = nest_.low;
};

Tick run_vector_on(Datapath& path, const Decoded& instruction, const Channels& channels) {
  if (instruction.gated(path.thread().in_elements())) {
    if (const Tick ready = path.gates.ready(channels); ready > path.time) return ready;
  }
  if (instruction.contested) check_queues_unshared(path, channels);
  if (instruction.fixed)
    return VectorUnit(path, instruction, channels, instruction.fixed->nest).run();
  const LoopNest nest = resolve(instruction, path.frame, path.machine.core.banks);
  return VectorUnit(path, instruction, channels, nest).run();
}

}  // namespace

Tick run_vector(Datapath& path, const Decoded& instruction) {
  if (!instruction.has_descriptors) return run_vector_on(path, instruction, instruction.channels);
  return run_vector_on(path, instruction, channels_of(instruction, path.frame));
}

}  // namespace weft::fabric
