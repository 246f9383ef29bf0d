// Every number of the hardware and of its compiler. A profile in machine/profiles gives each its
// value and its basis; a number's key there, and for `--tune`, is its path here, such as
// `ramp.latency`.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace weft {

struct FabricSpec {
  int width = 0;  ///< Of the largest fabric.
  int height = 0;
  int colors = 0;
  int hop_cycles = 0;
  int buffer = 0;  ///< Wavelets that a router holds for each input port and arriving color.
  int switch_positions = 0;
  // Real hardware refuses what goes beyond these three. Weft warns of it, and runs it.
  int switch_colors = 0;  ///< A bit for each color that has a switch.
  int route_inputs = 0;   ///< Ports that one switch position may accept.
  int packet_banks = 0;   ///< Groups of eight colors that can carry packets.
  // No machine has more than the least of these yet.
  int link_width = 0;  ///< Wavelets a cycle on a link, each way. It multiplies `buffer` too.
  int adder = 0;       ///< 1 if a router can combine wavelets.
  int wrap_x = 0;      ///< 1 if the layout's left and right edges are joined,
  int wrap_y = 0;      ///< or its bottom and top.

  int buffer_wavelets() const { return buffer * link_width; }
};

struct RampSpec {
  int latency = 0;  ///< Cycles each way.
  int buffer = 0;   ///< Wavelets that it holds for each queue, whatever its latency.
  int width = 0;    ///< Wavelets a cycle each way.
  /// In a long stream, an output queue passes no more than its depth in so many cycles.
  int round_trip = 0;
};

struct CoreSpec {
  int clock_mhz = 0;  ///< For showing times only.
  int memory_words = 0;
  int banks = 0;
  int instruction_words = 0;     ///< Memory that one instruction takes.
  int registers = 0;             ///< Of 16 bits, for scalars.
  int extended_descriptors = 0;  ///< Registers for descriptors of more than one level.
  int microthreads = 0;
  int filters = 0;
  std::vector<int> input_queues;  ///< The depth of each.
  std::vector<int> output_queues;
};

/// Word addresses, above ordinary memory.
struct RegisterSpec {
  int row_id = 0;
  int column_id = 0;
  int counter = 0;  ///< Three words, low word first.
  int counter_control = 0;
  int routes = 0;         ///< A word for each color.
  int switches = 0;       ///< Four words for each color.
  int input_queues = 0;   ///< Two words for each queue.
  int output_queues = 0;  ///< A word for each queue.
  int scratch = 0;
  int rounding = 0;
  int route_fields = 0;  ///< Sixteen words for each color.
};

/// Cycles for which a scalar instruction holds the pipeline.
struct ScalarSpec {
  int operation = 0;  ///< Arithmetic, a comparison, a load, a store, or one step of an address.
  int divide = 0;     ///< Also remainder and square root.
  int function = 0;   ///< A sine, cosine, exponential or logarithm.
  int branch = 0;     ///< A conditional jump that is taken; the start of a task.
  int jump = 0;       ///< One with no condition.
  int loop = 0;       ///< Stepping a range's index, and going back for the next pass.
  int call = 0;       ///< Entering a function, and again leaving it. With 0, all are inlined.
  int transfer = 0;   ///< One value sent, received, pushed or popped.
  int repoint = 0;    ///< Giving a descriptor an address that the run has worked out.
  int reload = 0;  ///< Fetching an iterator that has no register of its own, and putting it back.
  int launch = 0;  ///< Starting one thread.
  int resume = 0;  ///< Going on in a branch of a `parallel` once a transfer has ended.
  int join = 0;    ///< Going on once the last branch of a `parallel` has ended.
};

/// A vector instruction works through each row in groups; a part of a group costs a whole one.
struct VectorSpec {
  int start = 0;             ///< Cycles before the first element, once its descriptors are loaded.
  int dot_row = 0;           ///< Cycles for each row of a sum: to clear, drain and add it in.
  int drain = 0;             ///< The same for the last of some chained sums, which only drains.
  int group = 0;             ///< Elements of 32 bits.
  int short_row_groups = 0;  ///< A row of more whole groups costs an operation to step to the next.
  // 32-bit elements a cycle.
  int move_rate = 0;
  int scale_rate = 0;  ///< One memory source: times a power of two, or plus a scalar.
  int add_rate = 0;    ///< Two memory sources.
  int multiply_rate = 0;
  int transfer_rate = 0;  ///< The most in one turn, with a socket or FIFO as an operand.
  int bank_clash = 0;     ///< How many times slower it is when its sources need the same bank.
  int groups_all = 0;  ///< 1 if an operation that converts, shifts or compares works in groups too.
};

/// The habits in which the vendor's compilers differ.
struct CompilerSpec {
  int falls_through = 0;     ///< 1 if the first arm of a test follows it, and needs no jump.
  int indexes_by_loads = 0;  ///< 1 if an indexed element goes through a register.
  int transfer_set_up = 0;   ///< Cycles to give a single transfer its length, or its address.
  int descriptor_load = 0;   ///< Cycles for each descriptor of a vector instruction.
};

/// What it takes a host to talk to a running program.
struct HostSpec {
  int latency = 0;      ///< Cycles for each copy, and from the last move to the host's next call.
  int word_cycles = 0;  ///< For each element that one channel copies.
  int patience = 0;     ///< Cycles after which it goes on, though the fabric has not come to rest.
};

/// Femtojoules for each event that a run counts.
struct EnergySpec {
  int flop_fj = 0;
  int memory_read_fj = 0;
  int memory_write_fj = 0;
  int ramp_wavelet_fj = 0;
  int link_wavelet_fj = 0;
  int static_uw = 0;  ///< Microwatts that each tile draws, busy or not.
};

/// One number of a profile, for showing it.
struct MachineFact {
  std::string key;
  std::string value;
  std::string basis;  ///< published, measured, fitted, assumed; or "user" where none was given.
  std::string note;
};

struct MachineSpec {
  std::string name;
  FabricSpec fabric;
  RampSpec ramp;
  CoreSpec core;
  RegisterSpec registers;
  ScalarSpec scalar;
  VectorSpec vector;
  CompilerSpec compiler;
  HostSpec host;
  EnergySpec energy;
  std::vector<MachineFact> facts;
  /// Where programs expect the registers, if a larger memory has moved them from there.
  RegisterSpec usual_registers;

  /// What a core's queue of this depth holds, together with its ramp and, for an output, the
  /// router's buffer. A color that crosses the ramp several wavelets at a time has as many times
  /// the room.
  int queue_wavelets(int depth, bool is_output) const {
    return (depth + ramp.buffer) * std::min(fabric.link_width, ramp.width) +
           (is_output ? fabric.buffer_wavelets() : 0);
  }

  /// How much later than usual freed room shows in an output queue of this depth. The lag holds it
  /// to `ramp.round_trip`, and takes none of its room. Without it, a slot comes round after the
  /// cycle that fills it, the ramp, and the cycle that frees it.
  int output_lag(int depth) const {
    if (depth == 0 || depth >= ramp.round_trip) return 0;
    const int lap = ramp.round_trip * queue_wavelets(depth, true) / depth;
    return lap > ramp.latency + 2 ? lap - (ramp.latency + 2) : 0;
  }
};

}  // namespace weft
