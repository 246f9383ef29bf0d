// What a kernel has claimed of its PE: tasks, queues, colors and registers. Builtins note it here,
// and dispatcher.cpp and sockets.cpp turn it into parts of the Kernel.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "image/kernel.hpp"
#include "languages/csl/layout/color_config.hpp"
#include "languages/csl/values/value.hpp"

namespace weft::csl {

/// The index of a task is its id in the hardware: a local task's own, and for a data task its color
/// on wse2 or its input queue on wse3.
inline constexpr int teardown_task = 29;
inline constexpr int emptied_task = 31;  ///< Weft's own, for `@queue_flush`.

enum class Side : std::uint8_t { input, output };

struct Resources {
  struct Binding {
    Function function;
    Span span;
  };
  struct TaskState {
    std::optional<Binding> binding;
    bool takes_data = false;
    bool active = false;
    std::optional<bool> blocked;  ///< If a `comptime` block has said.
    bool is_unblocked = false;    ///< Anywhere, so control wavelets may come to it.
    bool is_activated = false;    ///< Anywhere.
    bool urgent = false;
  };
  struct QueueColor {
    int color = 0;
    Span span;
  };
  struct Channels {
    std::map<int, QueueColor> bound;    ///< By queue, with `@initialize_queue`.
    std::map<int, QueueColor> implied;  ///< By queue, where a descriptor names both.
    std::map<int, int> used;            ///< A queue for each color that is used.
    std::map<int, Binding> when_empty;  ///< By queue.
    bool has_color_of_the_run = false;
    bool is_flushed = false;
  };

  std::array<TaskState, max_tasks> tasks{};
  std::map<int, Binding> control_tasks;
  std::map<int, Binding> teardown_handlers;  ///< By color.
  std::array<Channels, 2> sides{};
  ColorSet colors_in_the_run = 0;  ///< Those that a variable of the run may hold.
  std::vector<ColorConfig> colors;
  std::vector<std::pair<Function, Export>> calls;  ///< What the host may launch.
  std::map<Word, Value> exported_variables;  ///< A pointer to each, by the host's number for it.

  std::map<std::string, std::int32_t> registers;  ///< Those with names, such as each DSR.
  std::map<std::vector<Word>, std::int32_t> constant_descriptors;
  std::vector<std::shared_ptr<Variable>> constants;  ///< Those without names.
  /// What a `comptime` block has left for when every task is bound. It may emit code, which runs
  /// first.
  std::vector<std::function<void()>> at_start;

  Channels& side(Side which) { return sides[static_cast<int>(which)]; }
};

class Unit;

/// The registers of this name, which are made when they are first asked for.
std::int32_t named_registers(Unit& unit, const std::string& name, int words);
/// The register that holds a queue's color.
Operand color_of_queue(Unit& unit, Side side, int queue);
/// What `watch_queue` and `read_queue` call a queue, by the color that it has now.
Operand name_of_queue(Unit& unit, Side side, int queue);
/// A bit for each color that is torn down, and for each queue of a side that has been flushed.
Operand pending_teardowns(Unit& unit);
Operand flushed_queues(Unit& unit, Side side);
/// Notes that the kernel receives or sends on a color, so that it gets a queue there.
void use_color(Unit& unit, Side side, int color, int queue);

/// Emits the loop that starts tasks, with all the code that they reach.
void emit_dispatcher(Unit& unit);
/// Gives the kernel a socket for each color, and its queues their first colors.
void make_sockets(Unit& unit);

}  // namespace weft::csl
