// Weft from C++: compile a program, set its symbols, run it, and read the result.
//
//   const auto program = weft::Program::from_file("chain.paint", {.parameters = {{"W", "8"}}});
//   weft::Simulation simulation(program);
//   simulation.set("row.part", 1.5);
//   const weft::Result result = simulation.run();
//   const std::vector<float> sums = result.get("row.part").values<float>();
//
// Bad input throws weft::Error. A deadlock or a fault is not bad input: it is a Result's status.
// Include this header alone. What lies in `weft::detail` is Weft's own, and may change.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "arrays/array.hpp"
#include "base/error.hpp"

namespace weft {

namespace detail {
struct Access;
struct ProgramState;
struct ResultState;
struct SimulationState;
}  // namespace detail

/// Such as "0.2.0".
std::string_view version();

/// A moment on the global clock, or a number of cycles.
using Cycle = std::int64_t;

struct CompileOptions {
  std::map<std::string, std::string> parameters;  ///< The layout's NAME=VALUE pairs.
  std::string machine = "wse3";                   ///< A profile's name, or a file.
  std::vector<std::string> tunings;               ///< Each "KEY=VALUE".
  std::vector<std::filesystem::path> folders;     ///< Searched for kernels and included files.
  std::map<std::string, std::string> texts;       ///< Sources by file name, found before any file.
  bool read_disk = true;  ///< False confines a program to `texts` and the bundled files.
  /// As the vendor's tools do: an unused parameter, and an access out of bounds, are only warnings.
  bool lenient = false;
};

/// A layout with its kernels, compiled and linked for one machine. It never changes, and copies
/// are cheap.
class Program {
 public:
  static Program from_file(const std::filesystem::path& layout, const CompileOptions& options = {});
  static Program from_text(std::string_view layout, const CompileOptions& options = {});

  /// Warnings and notes.
  std::vector<Diagnostic> diagnostics() const;

 private:
  friend detail::Access;
  explicit Program(std::shared_ptr<const detail::ProgramState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::ProgramState> state_;
};

enum class Status : std::uint8_t { finished, deadlock, fault, cycle_limit, interrupted };
/// As reports spell it: "cycle-limit".
std::string_view to_string(Status status);

/// The cycles of one `phase`: the least and the most over the PEs that ran it.
struct Phase {
  struct Range {
    Cycle min = 0;
    Cycle max = 0;
  };
  std::string name;
  std::int64_t count = 0;  ///< The most passes on any PE.
  Range last;
  Range total;
};

/// One PE's share of a field.
struct Block {
  std::size_t columns = 0;
  std::size_t rows = 0;
};

/// How a run ended, and what it left in the PEs. It keeps their memories until its last copy goes.
class Result {
 public:
  Status status() const;
  Cycle cycles() const;
  std::int64_t wavelet_hops() const;
  double seconds() const;  ///< Wall time of the engine alone.
  std::vector<Phase> phases() const;
  /// All that there is to say, from compiling to the reason for a deadlock.
  std::vector<Diagnostic> diagnostics() const;

  /// Of shape (rows of PEs, columns of PEs, the symbol's own dimensions). A whole struct is given
  /// as 16-bit words, in one more dimension.
  Array get(std::string_view symbol) const;
  /// The PEs' blocks joined into one field, without their halos.
  Array get_field(std::string_view symbol, Block block) const;
  /// The words that left through a port given to Simulation::stream_out(). std::bit_cast makes
  /// floats of them.
  std::vector<std::uint32_t> stream(std::string_view port) const;

 private:
  friend detail::Access;
  explicit Result(std::shared_ptr<const detail::ResultState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::ResultState> state_;
};

struct RunOptions {
  int threads = 0;  ///< Up to 1,024; 0 takes every core. It changes no bit and no cycle.
  std::optional<Cycle> max_cycles;
  bool strict = false;  ///< Wavelets that are left over or lost make the run a fault.
  /// Seeds random delays in every core, and makes every queue as shallow as the shallowest.
  std::optional<std::uint64_t> shake;
  const std::atomic<bool>* stop = nullptr;  ///< Interrupts the run once it is true.
  std::function<void(Cycle)> progress;      ///< Called often, on the calling thread.
  /// What a wavelet takes along each Simulation::link(), from 1 up. One hop's time unless given.
  std::optional<int> link_cycles;
  bool every_cycle = false;  ///< No fast-forwarding. It changes no bit and no cycle.
};

/// A program with its inputs. A symbol is "region.name", "region.name.field", or a bare name where
/// that is unique. A later value is written over an earlier one.
class Simulation {
 public:
  explicit Simulation(Program program);
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// `values` has the shape that Result::get() gives, or the symbol's own, which goes to every PE.
  void set(std::string_view symbol, Array values);
  /// The same number in every element, on every PE.
  void set(std::string_view symbol, double number);
  /// Cuts a two-dimensional field into a block for each PE, with row 0 on the lowest y. The
  /// symbol may be larger than the block by a halo of one width all round, which is left alone.
  void set_field(std::string_view symbol, Array field);

  /// `port` is "COLOR", or "COLOR@X,Y" where the color meets the outside in several places. If
  /// that PE has several, "COLOR@X,Y,L" names one of L, R, U and D.
  void stream_in(std::string_view port, std::vector<std::uint32_t> words);
  void stream_out(std::string_view port);
  /// A cable: what leaves the fabric at the port `from` enters it at `to`, in order.
  void link(std::string_view from, std::string_view to);

  /// The program's warnings and notes, less those that a stream or a link answers, and those about
  /// values.
  std::vector<Diagnostic> diagnostics() const;

  /// Each run starts afresh.
  Result run(const RunOptions& options = {}) const;

 private:
  friend detail::Access;

  std::unique_ptr<detail::SimulationState> state_;
};

}  // namespace weft
