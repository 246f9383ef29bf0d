// What lies behind the public classes. Only Weft's own folders include this.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "engine/engine.hpp"
#include "image/image.hpp"
#include "sources/sources.hpp"
#include "weft/weft.hpp"

namespace weft {

namespace detail {

struct ProgramState {
  Image image;
};

struct ResultState {
  Program program;  ///< First, since it must outlive the outcome's memories.
  engine::Outcome outcome;
  Status status = Status::finished;
  std::vector<Diagnostic> diagnostics;
  std::vector<StreamPort> output_ports;  ///< For each of Outcome::outputs.
};

/// The one friend of the public classes.
struct Access {
  static auto& state(const auto& face) { return *face.state_; }

  template <class Face, class State>
  static Face make(State state) {
    return Face(std::make_shared<const State>(std::move(state)));
  }
};

}  // namespace detail

inline constexpr int max_run_threads = 1024;

inline const detail::ResultState& state_of(const Result& result) {
  return detail::Access::state(result);
}
inline const engine::Outcome& outcome_of(const Result& result) { return state_of(result).outcome; }

inline const Image& image_of(const Program& program) {
  return detail::Access::state(program).image;
}
inline const Image& image_of(const Result& result) { return image_of(state_of(result).program); }
const Image& image_of(const Simulation& simulation);

/// It refers to the simulation, which must outlive it.
const Setup& setup_of(const Simulation& simulation);

/// Simulation::run, with observers of the fabric.
Result run_observed(const Simulation& simulation, const RunOptions& options,
                    std::vector<Observer*> observers);

/// The symbol's words as they lie in memory, PE by PE, little-endian.
std::string get_raw(const Result& result, std::string_view symbol);
/// Words as get_raw() gives them, or those of one PE for all.
void set_raw(Simulation& simulation, std::string_view symbol, std::string bytes);

/// Compiles a layout that has been read already, such as a bundled one.
Program compile(const Source& layout, const CompileOptions& options);

/// Leaves out of `options` the parameters that the layout has no use for, and so would refuse.
void drop_unused_parameters(const Source& layout, CompileOptions& options);

}  // namespace weft
