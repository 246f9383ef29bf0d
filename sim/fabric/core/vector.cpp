// Vector instructions, turn by turn: the start, each row, and each group of a row. A thread with
// the pipeline to itself takes many such turns in one host loop.
#include <limits>

#include "fabric/core/block.hpp"
#include "fabric/core/executor.hpp"

namespace weft::fabric {
namespace {

using Stage = Thread::Stage;

std::int64_t left_in_row(const Shape& shape, const Indices& at) {
  return shape.endless ? std::numeric_limits<std::int32_t>::max()
                       : std::int64_t{shape.high[0]} - at[0];
}

/// An endless range's index wraps.
void advance(std::int32_t& index, int steps) {
  index = static_cast<std::int32_t>(static_cast<Bits>(index) + steps);
}

void save_indices(const Frame& frame, const Shape& shape, const Indices& at) {
  for (int range = 0; range < shape.depth; ++range) {
    store(frame.at(shape.index_registers[range]), Type::i32, at[range]);
  }
}

Stage first_stage_of_row(const VectorLoop& loop) {
  return loop.row_cycles > 0 ? Stage::row : Stage::elements;
}

}  // namespace

Tick Executor::run_vector(const Decoded& instruction) {
  if (instruction.gated(thread().in_elements())) {
    if (const Tick ready = gates_.ready(instruction); ready > time_) return ready;
  }
  if (instruction.contested) check_queues_unshared(instruction);
  if (instruction.fixed) return run_vector(instruction, instruction.fixed->shape);
  return run_vector(instruction, resolve(instruction, frame_, machine_.core.banks));
}

Tick Executor::run_vector(const Decoded& instruction, const Shape& shape) {
  Thread& self = thread();
  Indices at = shape.low;
  const bool resumes = self.stage != Stage::start;
  if (resumes) {
    for (int range = 0; range < shape.depth; ++range) {
      at[range] =
          static_cast<std::int32_t>(load(frame_.at(shape.index_registers[range]), Type::i32));
    }
  } else {
    time_ += instruction.cycles;
    if (shape.empty) {
      ++self.pc;
      return goes_on;
    }
    if (shape.endless) begin_pass();
    self.stage = first_stage_of_row(*instruction.loop);
  }

  if (instruction.form == Decoded::Form::block) {
    while (time_ < until_ && self.stage != Stage::start) run_on_memory(instruction, shape, at);
  } else if (self.stage == Stage::elements) {
    if (resumes && !run_on_queues(instruction, shape, at)) return time_;
  } else if (time_ < until_) {
    time_ += instruction.loop->row_cycles;
    self.stage = Stage::elements;
  }

  if (self.stage != Stage::start) save_indices(frame_, shape, at);
  return goes_on;
}

/// Takes whole rows if they fit before `until_`, and otherwise what does fit of one.
void Executor::run_on_memory(const Decoded& instruction, const Shape& shape, Indices& at) {
  const VectorLoop& loop = *instruction.loop;
  const std::int64_t left = left_in_row(shape, at);
  const Tick room = until_ - time_;
  const bool at_row_start = at[0] == shape.low[0] && thread().stage == first_stage_of_row(loop);
  const bool in_bulk = runs_in_bulk(instruction, shape);

  if (in_bulk && at_row_start && !shape.endless) {
    const std::int64_t each = row_cycles(loop, shape);
    const std::int64_t rows_left = shape.depth > 1 ? std::int64_t{shape.high[1]} - at[1] : 1;
    const auto rows = static_cast<int>(std::min(rows_left, room / each));
    if (rows > 0) {
      Block(instruction, shape, at, static_cast<int>(left), rows).run(instruction, frame_.at(0));
      time_ += static_cast<Tick>(rows * each);
      at[1] += rows - 1;
      next_row(instruction, shape, at);
      return;
    }
  }
  if (thread().stage == Stage::row) {
    time_ += loop.row_cycles;
    thread().stage = Stage::elements;
    return;
  }

  const std::int64_t groups = in_bulk ? divide_up(room, shape.group_cycles) : 1;
  const auto count = static_cast<int>(std::min(left, groups * loop.group));
  if (in_bulk) {
    Block(instruction, shape, at, count, 1).run(instruction, frame_.at(0));
    advance(at[0], count);
  } else {
    run_checked(instruction, shape, at, count, shape.group_cycles);
  }
  time_ += static_cast<Tick>(divide_up(count, loop.group) * shape.group_cycles);
  if (left_in_row(shape, at) == 0) next_row(instruction, shape, at);
}

/// One group. Returns false, having done nothing, if its size is not known yet.
bool Executor::run_on_queues(const Decoded& instruction, const Shape& shape, Indices& at) {
  const auto most =
      static_cast<int>(std::min<std::int64_t>(instruction.loop->group, left_in_row(shape, at)));
  const std::optional<int> count = gates_.group(instruction, time_, most);
  if (!count) return false;

  if (shape.safe) {
    const auto fetch = [&](const Operand& source, const Walk& walk) {
      if (source.is_channel()) return receive(source);
      if (source.kind == Operand::Kind::none || source.kind == Operand::Kind::immediate) {
        return static_cast<Bits>(source.value);
      }
      return load(frame_.at(shape.address(walk, at)), source.type);
    };
    const Operand& destination = instruction.destination;
    for (int i = 0; i < *count; ++i, advance(at[0], 1)) {
      Bits value = fetch(instruction.a, shape.walks[1]);
      if (instruction.op == Op::move) {
        value = wrap(instruction.type, value);
      } else {
        const Bits b = fetch(instruction.b, shape.walks[2]);
        value = checked_compute(instruction.op, instruction.type, value, b,
                                fetch(instruction.c, shape.walks[3]));
      }
      if (destination.is_channel()) {
        send(destination, {value}, shape.group_cycles);
      } else {
        store(frame_.at(shape.address(shape.walks[0], at)), destination.type, value);
      }
    }
  } else {
    run_checked(instruction, shape, at, *count, shape.group_cycles);
  }

  // Each element of an endless range is a pass of its own.
  if (instruction.source_count > 0 && !shape.endless) note_read();
  time_ += shape.group_cycles;
  if (left_in_row(shape, at) == 0) next_row(instruction, shape, at);
  return true;
}

/// Runs elements of one row as scalar code would, with every index checked.
void Executor::run_checked(const Decoded& instruction, const Shape& shape, Indices& at, int count,
                           int cycles) {
  const auto fetch = [&](const Operand& source) {
    return source.is_channel() ? receive(source) : frame_.read(source);
  };
  for (int i = 0; i < count; ++i, advance(at[0], 1)) {
    save_indices(frame_, shape, at);
    const Bits a = fetch(instruction.a);
    const Bits b = fetch(instruction.b);
    const Bits value =
        checked_compute(instruction.op, instruction.type, a, b, fetch(instruction.c));
    if (instruction.destination.is_channel()) {
      send(instruction.destination, {value}, cycles);
    } else {
      frame_.write(instruction.destination, value);
    }
  }
}

/// Moves to the start of the next row, or past the instruction.
void Executor::next_row(const Decoded& instruction, const Shape& shape, Indices& at) {
  at[0] = shape.low[0];
  for (int range = 1; range < shape.depth; ++range) {
    if (++at[range] < shape.high[range]) {
      thread().stage = first_stage_of_row(*instruction.loop);
      return;
    }
    at[range] = shape.low[range];
  }
  thread().stage = Stage::start;
  ++thread().pc;
}

}  // namespace weft::fabric
