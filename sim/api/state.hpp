// What lies behind the public classes. Only this folder includes it.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "api/internal.hpp"
#include "api/symbols.hpp"

namespace weft::detail {

struct ProgramState {
  std::unique_ptr<const Image> image;  ///< It stays where `symbols` points when the state moves.
  SymbolTable symbols{*image};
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

}  // namespace weft::detail
