// What lies behind the public classes. Only Weft's own folders include this.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "image/image.hpp"
#include "sources/sources.hpp"
#include "weft/weft.hpp"

namespace weft {

struct Program::State {
  Image image;
};

struct Result::State {
  Program program;  ///< First, since it must outlive the outcome's memories.
  engine::Outcome outcome;
  Status status = Status::finished;
  std::vector<Diagnostic> diagnostics;
  std::vector<StreamPort> output_ports;  ///< For each of Outcome::outputs.
};

inline const Image& image_of(const Program& program) { return program.state().image; }
inline const Image& image_of(const Result& result) { return image_of(result.state().program); }
inline const engine::Outcome& outcome_of(const Result& result) { return result.state().outcome; }
/// It refers to the simulation, which must outlive it.
const Setup& setup_of(const Simulation& simulation);

const Image& image_of(const Simulation& simulation);
/// Simulation::run, with observers of the fabric.
Result run_observed(const Simulation& simulation, const RunOptions& options,
                    std::vector<Observer*> observers);

/// Compiles a layout that has been read already, such as a bundled one.
Program compile(const Source& layout, const CompileOptions& options);

}  // namespace weft
