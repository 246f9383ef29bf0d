// Fast paths for the elements of vector operations. They take the turns that operations.cpp would
// give, and leave to it whatever may fault.
#pragma once

#include <optional>

#include "fabric/core/block.hpp"
#include "fabric/core/datapath.hpp"
#include "fabric/core/operation_rule.hpp"
#include "fabric/plan/tallies.hpp"

namespace weft::fabric {

/// For an operation that has a Decoded::element.
inline Latch::Way quickest_way(const Instruction& element, const Latch& latch) {
  namespace flags = vector_descriptor;
  if (!latch.has_channel()) return Latch::Way::block;
  const auto is_plain_socket = [](const Course& course) {
    return course.is_socket() &&
           !course.has(flags::indexed | flags::control | flags::packed | flags::marks_control |
                       flags::clears_first | flags::clears_second | flags::advances_switch);
  };
  const auto& [to, from] = std::tie(latch.courses[0], latch.courses[1]);
  if (element.op != Op::move || latch.on_control != 0 || to.words != from.words ||
      to.words > words_of(element.type))
    return Latch::Way::general;
  if (is_plain_socket(to) && from.in_memory()) return Latch::Way::send;
  return to.in_memory() && is_plain_socket(from) ? Latch::Way::receive : Latch::Way::general;
}

/// Whether all that a cursor reaches is memory, and no address wraps.
inline bool stays_in_memory(const Frame& frame, const Block::Cursor& cursor, int words,
                            std::int64_t columns, std::int64_t rows = 1) {
  constexpr std::int64_t reach_of_bytes = 0x8000;
  std::int64_t low = cursor.first;
  std::int64_t high = low + words;
  for (const std::int64_t reach : {cursor.step * (columns - 1), cursor.row_step * (rows - 1)})
    (reach < 0 ? low : high) += reach;
  return low >= 0 &&
         high <= std::min<std::int64_t>(std::ssize(frame.kernel().memory), reach_of_bytes);
}

/// How many rows of so many columns lie evenly apart in every operand, from here.
inline std::uint32_t even_rows(Latch& latch, std::uint32_t columns) {
  std::uint32_t rows = (latch.total - latch.done) / columns;
  for (const Course& course : latch.courses) {
    if (course.kind() == Course::Kind::ring) return 1;
    if (course.kind() != Course::Kind::nest) continue;
    const Levels& levels = latch.levels_of(course);
    if (levels.lengths[0] != columns) return 1;
    rows = std::min<std::uint32_t>(rows, levels.lengths[1] - levels.counts[1]);
  }
  return rows;
}

/// Takes the turns that start before Datapath::until, up to the end of a row or of some rows.
/// Returns how many elements it did: none, if one of them is not in memory.
[[gnu::flatten, gnu::noinline]] inline std::uint32_t run_as_block(Datapath& path,
                                                                  const Decoded& instruction,
                                                                  Latch& latch) {
  const std::int64_t turns = divide_up(path.until - path.time, latch.cycles);
  const std::uint32_t row = std::min<std::uint32_t>(latch.left_in_row(), never);
  const auto columns = static_cast<int>(std::min<std::int64_t>(row, turns * latch.group));
  const std::int64_t turns_of_row = divide_up(columns, latch.group);
  const auto rows = static_cast<int>(
      turns < 2 * turns_of_row
          ? 1
          : std::min<std::int64_t>({even_rows(latch, row), turns / turns_of_row, never / columns}));

  std::array<Block::Cursor, 4> cursors;
  for (int i = 0; i < std::ssize(cursors); ++i) {
    const Course& course = latch.courses[i];
    if (!course.in_memory()) {
      cursors[i] = {latched_value(path.frame.kernel(), path.running, i)};
      continue;
    }
    const int step = course.stride();
    const bool jumps = course.kind() == Course::Kind::nest;
    const int last = jumps ? static_cast<std::int16_t>(latch.levels_of(course).jumps[1]) / 2 : step;
    cursors[i] = {course.address(), step, step * (columns - 1) + last};
    if (!stays_in_memory(path.frame, cursors[i], course.words, columns, rows)) return 0;
  }
  Block(*instruction.element, cursors, columns, rows).run(*instruction.element, path.frame.at(0));

  const int elements = columns * rows;
  for (int i = 0; i < std::ssize(cursors); ++i) {
    Course& course = latch.courses[i];
    if (!course.in_memory()) continue;
    for (int done = 0; done < rows; ++done) latch.advance(course, columns);
    path.count(instruction, i == 0 ? OperationTally::writes : OperationTally::reads, elements);
  }
  path.count(instruction, elements);
  latch.done += elements;
  path.time += static_cast<Tick>(rows * turns_of_row * latch.cycles);
  return elements;
}

/// One turn of a move between memory and a socket. Returns what running an instruction does, or
/// nothing if an element is not in memory.
template <bool sends>
[[gnu::always_inline]] inline std::optional<Tick> run_as_stream(Datapath& path,
                                                                const Decoded& instruction,
                                                                Latch& latch) {
  const Operand socket{Operand::Kind::socket, Type::raw, latch.courses[sends ? 0 : 1].place};
  Queue& queue = sends ? path.gates.output(socket) : path.gates.input(socket);
  const auto ready = [&](int ahead) {
    return sends ? path.gates.room_ready(queue, queue.behind_tail(ahead))
                 : path.gates.data_ready(queue, queue.behind_head(ahead));
  };
  const Tick time = path.time;
  if (const Tick first = ready(0); first > time) return first;

  Course& memory = latch.courses[sends ? 1 : 0];
  const auto most = static_cast<int>(
      std::min<std::uint32_t>({latch.total - latch.done, latch.left_in_row(memory), latch.group,
                               static_cast<std::uint32_t>(queue.capacity())}));
  if (unknown_at(time, ready(most - 1))) return time;
  if (!stays_in_memory(path.frame, {memory.address(), memory.stride()}, memory.words, most))
    return std::nullopt;

  const Type type = memory.words == 1 ? Type::u16 : Type::raw;
  const Tick arrival = sends ? path.enter_ramp(socket, latch.cycles) : 0;
  int count = 0;
  do {
    Word* own = path.frame.at(memory.address() + count * memory.stride());
    if constexpr (sends) {
      const Bits value = load(own, type);
      queue.push({path.witness != nullptr ? path.witness->sent(value) : value}, arrival);
    } else {
      store(own, type, path.receive(queue));
    }
  } while (++count < most &&
           (sends ? queue.tail().has_room_by(time) : queue.head().has_arrived_by(time)));

  latch.advance(memory, count);
  latch.done += count;
  path.count(instruction, count);
  path.count(instruction, sends ? OperationTally::reads : OperationTally::writes, count);
  path.count(instruction, OperationTally::wavelets, count);
  path.time = time + latch.cycles;
  return advanced;
}

}  // namespace weft::fabric
