// One kernel, compiled for one set of params. Every PE that runs it shares it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/ids.hpp"
#include "image/descriptor.hpp"
#include "image/host_port.hpp"
#include "image/instruction.hpp"
#include "image/vector_operation.hpp"

namespace weft {

struct MachineSpec;

struct Socket {
  std::string name;
  Span span;
  std::optional<QueueId> input;   ///< Set if the code receives on it.
  std::optional<QueueId> output;  ///< Set if the code sends on it.
  bool flipped = false;           ///< The code has a `flip` of it.
  /// Where the program gave those queues this color, if it names its queues. Only messages ask.
  Span input_bound;
  Span output_bound;
};

struct Fifo {
  std::string name;
  Type type = Type::raw;
  std::int32_t address = 0;   ///< Of its array.
  std::int32_t capacity = 0;  ///< Elements.
  std::int32_t counters = 0;  ///< Address of two registers, both i32: the head, then the count.
};

/// Code that runs when something has happened. A thread takes it up at a `next_task` and runs it to
/// its end, which is a jump back there. It is ready if it is not blocked and its trigger holds.
struct Task {
  enum class Trigger : std::uint8_t {
    activation,  ///< It is active. Starting it makes it inactive.
    wavelet,     ///< `socket` has one, which starting it takes, and no vector operation is reading
                 ///< there.
    teardown,    ///< The router has torn a color down. It starts once for each time.
    emptied,     ///< A queue that `watch_queue` named is empty. It starts once, and is given the
                 ///< queue.
  };
  std::string name;
  Span span;
  /// Indexes Kernel::code. With -1 it never starts, unless by a control wavelet.
  std::int32_t entry = 0;
  /// Where it starts if its wavelet is a control wavelet. With -1, that counts as data.
  std::int32_t control_entry = -1;
  Trigger trigger = Trigger::activation;
  std::int32_t socket = -1;
  Operand argument;     ///< If it is direct, it gets the wavelet, or the color that was torn down.
  bool active = false;  ///< When the run starts.
  bool blocked = false;
  bool urgent = false;

  bool can_start() const {
    return entry >= 0 || (trigger == Trigger::wavelet && control_entry >= 0);
  }
};

inline constexpr int max_tasks = 32;

/// Keeps some of the wavelets that a router hands to its core on one color, and drops the others.
/// Each wavelet moves a count on, from `limit` back to 0, and is kept if it found the count no
/// higher than `last_kept`.
struct CounterFilter {
  enum class Kind : std::uint8_t {
    counter,
    /// At `limit` it goes on with `second_limit`, if there is one. After that it keeps all.
    sparse,
    /// It counts nothing, and keeps control wavelets, and data whose high half is from `start` to
    /// `limit`.
    range,
  };
  std::int32_t limit = 0;
  std::int32_t last_kept = 0;
  std::int32_t start = 0;
  Span span;
  Kind kind = Kind::counter;
  std::optional<std::int32_t> second_limit;
  bool counts_data = true;
  bool counts_control = true;
  bool keeps_only_control = false;  ///< And only one that finds the count at `last_kept`.
};

/// A filter on whichever color the layout gives to a socket.
struct SocketFilter {
  std::int32_t socket = 0;
  CounterFilter counter;
};

/// A file-level variable, or a field of one, as the host sees it.
struct Symbol {
  std::string name;          ///< "u", or "params.tol" for a field.
  std::optional<Type> type;  ///< Of one element; none for a struct or union as a whole.
  std::int32_t address = 0;
  std::int32_t element_words = 0;     ///< With a struct's padding.
  std::vector<std::int32_t> shape;    ///< Empty for a scalar.
  std::vector<std::int32_t> strides;  ///< Words, for each dimension.
  Span span;
  bool holds_descriptors = false;  ///< It then has no type, and no fields either.

  /// From its first word to its last.
  std::int32_t words() const {
    std::int32_t extent = element_words;
    for (std::size_t i = 0; i < shape.size(); ++i) extent += (shape[i] - 1) * strides[i];
    return std::max(extent, 0);
  }
};

/// What a `print` or a failed `assert` says: each part's text, then its value unless that is none.
struct Message {
  struct Part {
    std::string text;
    Operand value;  ///< Not a channel.
  };
  std::vector<Part> parts;
};

/// What a PE uses of the machine.
struct Budget {
  int colors = 0;
  int input_queues = 0;
  int output_queues = 0;
  int microthreads = 0;
  int memory_words = 0;  ///< Data and code.
};

/// One part of an instruction's cycles. Without cycles, it is a rule that sets a vector's speed.
struct Charge {
  int cycles = 0;
  std::string_view cause;  ///< A literal.
};

/// The most threads that a kernel may have alive, the main one and spawned ones included.
inline constexpr int max_threads = 32;

struct Kernel {
  std::string name;
  Source source;
  std::vector<Instruction> code;             ///< The main thread starts at 0.
  std::vector<std::vector<Charge>> charges;  ///< Of each instruction. Only listings use them.
  /// Where further threads start that are alive from the first cycle, and take no microthread.
  std::vector<std::int32_t> thread_entries;
  std::vector<Access> accesses;
  std::vector<DescriptorShape> shapes;
  /// Of the descriptors that the source names, by address. Only messages and listings use them.
  std::map<std::int32_t, std::string> descriptor_names;
  std::vector<VectorLoop> vectors;
  std::vector<Socket> sockets;  ///< In order of declaration.
  std::vector<Fifo> fifos;
  std::vector<Task> tasks;
  std::vector<std::int32_t> jump_table;  ///< Indexes Kernel::code; -1 for an entry that faults.
  std::vector<VectorOperation> operations;
  std::vector<VectorFifo> vector_fifos;
  /// With `operations`, the address of a word for each input queue, and after `max_queues` of
  /// those, for each output queue: the color that it is bound to, or `vector_descriptor::unnamed`.
  std::int32_t queue_colors = 0;
  std::int32_t latches = 0;   ///< See reserve_latches().
  int first_microthread = 0;  ///< The thread of the microthread 0; the others follow it.
  std::uint32_t blocked_microthreads = 0;  ///< When the run starts.
  HostPort host;
  std::vector<SocketFilter> filters;
  std::vector<std::string> phases;  ///< Distinct names.
  std::vector<Message> messages;
  std::vector<Symbol> symbols;  ///< Only those in ordinary memory. Fields follow their struct.

  std::vector<Word> memory;     ///< As it is when a run starts; only as long as the kernel needs.
  std::vector<Word> registers;  ///< Likewise, for addresses -size() to -1. The size is even.
  int threads = 1;              ///< The most that can be alive at once.
  int code_words = 0;
  /// An access out of bounds is no fault: a read gives 0, and a write is dropped.
  bool lenient = false;
  Budget budget;  ///< Without colors, which are the layout's.

  /// Whether a thread is one of `thread_entries`. Their numbers come right after the main one's 0.
  bool is_handler(int thread) const { return thread > 0 && thread <= std::ssize(thread_entries); }
  /// Whether it is one of those that run asynchronous operations.
  bool is_microthread(int thread) const {
    return first_microthread > 0 && thread >= first_microthread;
  }
};

/// Where an instruction can jump to, or start a thread or a task.
std::vector<std::int32_t> targets_of(const Kernel& kernel, const Instruction& instruction);

/// Gives a kernel, once its operations and registers are complete, the threads that those
/// operations need, and further registers in which each thread latches its operands.
void reserve_latches(Kernel& kernel, const MachineSpec& machine);

}  // namespace weft
