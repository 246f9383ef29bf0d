#include "fabric/core/operation_pace.hpp"

#include "fabric/core/operation_rule.hpp"
#include "fabric/plan/code.hpp"
#include "fabric/queue.hpp"
#include "image/banks.hpp"

namespace weft::fabric {
namespace {

/// For an operation that has a Decoded::element.
Latch::Way quickest_way(const Instruction& element, const Latch& latch) {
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

/// Whether two sources that keep in step need one bank in every group.
bool sources_clash(const Latch& latch, Banks banks) {
  const Course* first = nullptr;
  for (const Course& source : std::span(latch.courses).subspan(1)) {
    if (!source.in_memory() || source.step == 0) continue;
    if (first == nullptr) {
      first = &source;
      continue;
    }
    const auto used_by = [&](const Course& course) {
      return banks.used_by(course.address(), course.stride(), course.words, latch.group);
    };
    return banks.of(first->stride() - source.stride()) == 0 &&
           (used_by(*first) & used_by(source)) != 0;
  }
  return false;
}

/// How many rows of so many columns lie evenly apart in every operand, from here.
std::uint32_t even_rows(Latch& latch, std::uint32_t columns) {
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

}  // namespace

void set_pace(Latch& latch, const VectorOperation& operation, const Decoded& run,
              const MachineSpec& machine) {
  const Banks banks{machine.core.banks};
  const bool on_channels = latch.has_channel();
  int group = on_channels ? operation.channel_group : operation.group;
  if (std::ranges::all_of(latch.courses,
                          [](const Course& course) {
                            return !course.is_channel() || course.has(vector_descriptor::packed);
                          }) &&
      on_channels)
    group *= 2;
  for (const Course& course : latch.courses) {
    if (course.in_memory()) group = std::min(group, banks.width_at(course.stride(), course.words));
  }
  // Each element of a sum needs the one before, and any wavelet may be the one that ends these.
  const bool sums =
      latch.courses[0].in_memory() && latch.courses[0].step == 0 && operation.op != Op::move;
  latch.group = sums || operation.drops_data || latch.on_control != 0 ? 1 : group;

  // A group that takes two cycles anyway has time to read its sources in turn.
  latch.cycles =
      on_channels ? run.cycles
                  : divide_up(std::int64_t{operation.group_cycles} * latch.group, operation.group);
  if (latch.cycles == 1 && sources_clash(latch, banks)) latch.cycles = machine.vector.bank_clash;
  if (run.element && latch.total > 0) latch.way = quickest_way(*run.element, latch);
}

[[gnu::flatten]] std::optional<BlockTurns> take_block(Latch& latch, int thread, std::int64_t turns,
                                                      const Instruction& element,
                                                      const Kernel& kernel) {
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
      cursors[i] = {latched_value(kernel, thread, i)};
      continue;
    }
    const int step = course.stride();
    const bool jumps = course.kind() == Course::Kind::nest;
    const int last = jumps ? static_cast<std::int16_t>(latch.levels_of(course).jumps[1]) / 2 : step;
    cursors[i] = {course.address(), step, step * (columns - 1) + last};
    if (!stays_in_memory(kernel, cursors[i], course.words, columns, rows)) return std::nullopt;
  }

  int in_memory = 0;
  for (Course& course : latch.courses) {
    if (!course.in_memory()) continue;
    for (int done = 0; done < rows; ++done) latch.advance(course, columns);
    ++in_memory;
  }
  latch.done += columns * rows;
  return BlockTurns{Block(element, cursors, columns, rows), columns * rows, in_memory - 1,
                    rows * turns_of_row * latch.cycles};
}

}  // namespace weft::fabric
