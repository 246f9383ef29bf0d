// Which of the machine's registers lies at an address, and which of them a kernel may rewrite.
#pragma once

#include <cstdint>
#include <optional>

#include "image/kernel.hpp"
#include "machine/machine_spec.hpp"

namespace weft {

/// One word of a register.
struct Register {
  enum class Kind : std::uint8_t {
    column_id,
    row_id,
    counter,
    counter_pad,  ///< A zero after the counter, so that it can be read as two 32-bit values.
    counter_control,
    // These configure the router. The layout only gives them their first values.
    route,  ///< Of the color `index`.
    switch_,
    field,        ///< One of `route_field`.
    input_queue,  ///< The color of the queue `index`.
    output_queue,
  };
  Kind kind = Kind::column_id;
  int index = 0;
  int word = 0;

  bool is_writable() const { return kind == Kind::counter || kind >= Kind::counter_control; }
  bool configures() const { return kind >= Kind::route; }
};

/// A second view of a router's configuration, from RegisterSpec::route_fields: a word for each
/// field.
namespace route_field {
/// Four, for the switch's positions: a bit for each input and then for each output, in the order of
/// Port. In a later position an empty half is inherited, and one of all zeros is passed over.
inline constexpr int positions = 0;
inline constexpr int current = 4;
inline constexpr int ring = 5;
inline constexpr int pop = 6;  ///< A PopMode.
// The fields from here up leave a color's route as it is, so writing them does not make it free.
inline constexpr int torn_down = 7;
inline constexpr int filter_count =
    8;  ///< These three are those of the color's filter, if it has one. Of a range filter, the
        ///< count and the limit are its bounds.
inline constexpr int filter_limit = 9;
inline constexpr int filter_last_kept = 10;
/// The same three again. Among the words of color n, they are those of the PE's nth filter.
inline constexpr int numbered_filter = 11;
inline constexpr int filter_words = 3;
inline constexpr int words = 16;  ///< For each color.
}  // namespace route_field

inline constexpr int counter_words = 3;
inline constexpr int switch_words = 4;
inline constexpr int input_queue_words = 2;
/// From RegisterSpec::scratch. They are plain storage, which a compiler keeps in ordinary memory.
inline constexpr int scratch_words = 8;

std::optional<Register> register_at(const MachineSpec& machine, std::int64_t address);
/// If a large memory has moved a register from this address, where it is now. Otherwise the
/// address.
std::int64_t follow_register(const MachineSpec& machine, std::int64_t address);
/// Whether a large memory has moved a register away from among these words.
bool covers_moved_register(const MachineSpec& machine, std::int64_t first, std::int64_t words);

/// A bit for each input queue of a PE, or for each output queue.
using QueueSet = std::uint32_t;
constexpr QueueSet queue_bit(QueueId queue) { return QueueSet{1} << number(queue); }

/// The configuration that a kernel's `read_register` and `write_register` can reach.
struct Rewrites {
  ColorSet routes = 0;     ///< The colors whose route or switch it may write.
  QueueSet inputs = 0;     ///< The input queues that it may give another color,
  QueueSet outputs = 0;    ///< and the output queues.
  bool reads = false;      ///< It may read some of the configuration.
  ColorSet teardowns = 0;  ///< The colors of which it may write `route_field::torn_down`.

  bool recolors_inputs() const { return inputs != 0; }
  bool recolors_outputs() const { return outputs != 0; }
  bool recolors() const { return recolors_inputs() || recolors_outputs(); }
  bool any() const { return routes != 0 || recolors(); }
};

Rewrites rewrites_of(const Kernel& kernel, const MachineSpec& machine);
/// Of one of the kernel's instructions.
Rewrites rewrites_of(const Kernel& kernel, const Instruction& instruction,
                     const MachineSpec& machine);

/// Whether an element of a register array can lie on the configuration.
bool reaches_configuration(const Kernel& kernel, const Operand& element,
                           const MachineSpec& machine);

}  // namespace weft
