// What the library offers Weft's own commands, beyond <weft/weft.hpp>. It is not installed.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "engine/sampling.hpp"
#include "image/image.hpp"
#include "sources/sources.hpp"
#include "weft/weft.hpp"

namespace weft {

namespace csl {
struct Options;
}
namespace engine {
class Session;
}

// Compiling, with a search of the caller's own.

/// The search that the options describe.
SourceSearch search_of(const CompileOptions& options);
/// Finds sources by `search` alone.
Program compile(const Source& layout, const CompileOptions& options, const SourceSearch& search);
/// The same for a CSL layout. Of `options`, it takes the machine, the tunings and `lenient`.
Program compile_csl(const Source& layout, csl::Options own, const CompileOptions& options,
                    const SourceSearch& search);
/// Leaves out of `options` the parameters that the layout has no use for, and so would refuse.
void drop_unused_parameters(const Source& layout, CompileOptions& options,
                            const SourceSearch& search);

// Running, with observers or with others.

inline constexpr int max_run_threads = 1024;
inline constexpr int max_link_cycles = 10'000;

/// Who else takes part in a run. None of them changes a bit or a cycle.
struct RunCompany {
  std::vector<Observer*> observers;
  engine::Ranks* ranks = &engine::lone_rank();
  std::function<void(std::uint64_t bytes)> claim_memory;  ///< As in engine::Options.
  engine::Gauge* gauge = nullptr;
};

Result run_with(const Simulation& simulation, const RunOptions& options, const RunCompany& company);
/// engine::sample(), for a simulation.
bool sample(const Simulation& simulation, const RunOptions& options, const RunCompany& company,
            Cycle first, const engine::Sampler& sampler);

// Running with a host that makes calls.

/// Every later run follows the script.
void set_host(Simulation& simulation, std::shared_ptr<const HostScript> script);
/// A run whose script may still grow. The simulation must outlive it.
std::unique_ptr<engine::Session> start_session(const Simulation& simulation,
                                               const RunOptions& options);
Result finish_session(engine::Session& session, const Simulation& simulation,
                      const RunOptions& options);

/// analysis::pes_at_fault(), for a result of this simulation.
std::vector<Rect> pes_at_fault(const Simulation& simulation, const Result& result);

// Looking behind the public classes. Each reference lasts as long as its argument.

const Image& image_of(const Program& program);
const Image& image_of(const Simulation& simulation);
const Image& image_of(const Result& result);
const Setup& setup_of(const Simulation& simulation);
struct SymbolTable;
const SymbolTable& symbols_of(const Program& program);
const engine::Outcome& outcome_of(const Result& result);
/// One for each of Outcome::outputs.
const std::vector<StreamPort>& output_ports_of(const Result& result);

// A symbol's words as they lie in memory: PE by PE, little-endian.

std::string get_raw(const Result& result, std::string_view symbol);
/// The words of every PE, or those of one for all.
void set_raw(Simulation& simulation, std::string_view symbol, std::string bytes);

}  // namespace weft
