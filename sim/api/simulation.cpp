#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <map>

#include "analysis/explain.hpp"
#include "api/mapping.hpp"
#include "api/state.hpp"
#include "api/streams.hpp"
#include "engine/session.hpp"

namespace weft {
namespace {

Status status_of(engine::Ending ending) {
  switch (ending) {
    case engine::Ending::finished: return Status::finished;
    case engine::Ending::deadlock: return Status::deadlock;
    case engine::Ending::fault: return Status::fault;
    case engine::Ending::cycle_limit: return Status::cycle_limit;
    case engine::Ending::interrupted: break;
  }
  return Status::interrupted;
}

/// Makes a fault of a finished run that left or lost wavelets.
void apply_strictness(detail::ResultState& result) {
  if (result.status != Status::finished) return;
  for (Diagnostic& diagnostic : result.diagnostics) {
    if (!diagnostic.code.starts_with("wavelets-")) continue;
    diagnostic.severity = Severity::error;
    result.status = Status::fault;
  }
}

void check_options(const RunOptions& options) {
  if (options.threads < 0 || options.threads > max_run_threads) {
    fail(Code{"bad-option"}, {}, "a run takes from 0 to {} threads, not {}", max_run_threads,
         options.threads);
  }
  if (options.max_cycles.value_or(0) < 0) {
    fail(Code{"bad-option"}, {}, "a run's max_cycles must be 0 or more");
  }
  if (const int cycles = options.link_cycles.value_or(1); cycles < 1 || cycles > max_link_cycles) {
    fail(Code{"bad-option"}, {}, "a link takes from 1 to {} cycles, not {}", max_link_cycles,
         cycles);
  }
}

engine::Options engine_options(const RunOptions& options, const RunCompany& company) {
  return {.threads = options.threads,
          .max_cycles = options.max_cycles.value_or(std::numeric_limits<Cycle>::max()),
          .stop = options.stop,
          .progress = options.progress,
          .ranks = company.ranks,
          .claim_memory = company.claim_memory,
          .every_cycle = options.every_cycle,
          .gauge = company.gauge};
}

Setup setup_for(Setup setup, const RunOptions& options, const RunCompany& company) {
  setup.cable_cycles = options.link_cycles;
  setup.shake = options.shake;
  setup.observers = company.observers;
  return setup;
}

std::vector<StreamPort> output_ports(const Image& image, const Setup& setup) {
  std::vector<StreamPort> ports = setup.outputs;
  const fabric::HostStreams own(image, &HostPort::streams_out, ports.size());
  while (ports.size() < own.end())
    ports.push_back(own.port_of(ports.size(), fabric::HostStreams::out_port));
  return ports;
}

Result result_of(const Simulation& simulation, const Program& program, const Setup& setup,
                 engine::Outcome outcome, const RunOptions& options) {
  const Image& image = image_of(program);
  detail::ResultState result{.program = program,
                             .outcome = std::move(outcome),
                             .diagnostics = simulation.diagnostics(),
                             .output_ports = output_ports(image, setup)};
  result.status = status_of(result.outcome.ending);
  std::ranges::move(analysis::explain(image, setup, result.outcome),
                    std::back_inserter(result.diagnostics));
  if (options.strict) apply_strictness(result);
  return detail::Access::make<Result>(std::move(result));
}

}  // namespace

struct detail::SimulationState {
  struct Input {
    Mapping mapping;
    Array values;                      ///< Of the mapping's type.
    std::vector<Diagnostic> warnings;  ///< About the conversion to that type.
  };

  Program program;
  std::list<Input> inputs;  ///< A later one is written over an earlier.
  std::map<std::pair<std::string, decltype(Mapping::addresses)>, std::list<Input>::iterator>
      by_place;
  Setup setup;
  std::vector<Diagnostic>
      diagnostics;  ///< The program's, less those that a stream or link answers.

  const Image& image() const { return image_of(program); }

  void add(Mapping mapping, Array values) {
    if (values.bytes.size() != element_count(mapping.shape) * size_of(values.type)) {
      fail(Code{"wrong-shape"}, {}, "the array for `{}` has shape {} but {} elements",
           mapping.symbol.name, shape_text(values.shape), values.size());
    }
    std::vector<Diagnostic> warnings;
    if (values.type != mapping.type) {
      const std::string what = fmt::format("the value for `{}`", mapping.symbol.name);
      values = convert(values, mapping.type, what, warnings);
    }
    // So that a loop of setting and running does not gather every value that it has ever set.
    const auto [place, is_new] = by_place.try_emplace({mapping.symbol.name, mapping.addresses});
    if (!is_new) inputs.erase(place->second);
    place->second =
        inputs.insert(inputs.end(), {std::move(mapping), std::move(values), std::move(warnings)});
  }

  StreamPort open(std::string_view port, StreamWay way) {
    const StreamPort link = find_stream_port(image(), port, way);
    const auto streams = way == StreamWay::in
                             ? std::ranges::count(setup.inputs, link, &InputStream::at)
                             : std::ranges::count(setup.outputs, link);
    if (streams > 0) fail(Code{"stream-port"}, {}, "`{}` has a stream already", port);
    if (std::ranges::count(setup.cables, link, way == StreamWay::in ? &Cable::to : &Cable::from) >
        0)
      fail(Code{"stream-port"}, {}, "`{}` has a link already", port);
    return link;
  }
};

Simulation::Simulation(Program program)
    : state_(
          std::make_unique<detail::SimulationState>(detail::SimulationState{std::move(program)})) {
  state_->diagnostics = state_->program.diagnostics();
  state_->setup.load = [state = state_.get()](Coord pe, std::span<Word> memory) {
    for (const auto& input : state->inputs) {
      scatter(state->image(), input.mapping, input.values, pe, memory);
    }
  };
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::set(std::string_view symbol, Array values) {
  Mapping mapping = fit_elements(symbols_of(state_->program), symbol, values);
  const bool is_struct = !mapping.symbol.declaration().type;
  if (is_struct && values.type == ElementType::i16) values.type = ElementType::u16;  // Just bits.
  state_->add(std::move(mapping), std::move(values));
}

void Simulation::set(std::string_view symbol, double number) {
  Array value = Array::of(std::vector{number}, {});
  value.from_text = true;
  set(symbol, std::move(value));
}

void set_raw(Simulation& simulation, std::string_view symbol, std::string bytes) {
  Mapping mapping =
      fit_raw(symbols_of(detail::Access::state(simulation).program), symbol, bytes.size());
  Array words{mapping.type, mapping.shape, std::move(bytes)};
  detail::Access::state(simulation).add(std::move(mapping), std::move(words));
}

void Simulation::set_field(std::string_view symbol, Array field) {
  Mapping mapping = fit_field(symbols_of(state_->program), symbol, field);
  state_->add(std::move(mapping), std::move(field));
}

void Simulation::stream_in(std::string_view port, std::vector<std::uint32_t> words) {
  state_->setup.inputs.push_back({state_->open(port, StreamWay::in), std::move(words)});
}

void Simulation::stream_out(std::string_view port) {
  const StreamPort link = state_->open(port, StreamWay::out);
  state_->setup.outputs.push_back(link);
  drop_answered_warnings(state_->diagnostics, state_->image(), link.color);
}

void Simulation::link(std::string_view from, std::string_view to) {
  const Cable cable{state_->open(from, StreamWay::out), state_->open(to, StreamWay::in)};
  state_->setup.cables.push_back(cable);
  drop_answered_warnings(state_->diagnostics, state_->image(), cable.from.color);
}

std::vector<Diagnostic> Simulation::diagnostics() const {
  std::vector<Diagnostic> all = state_->diagnostics;
  for (const auto& input : state_->inputs) {
    all.insert(all.end(), input.warnings.begin(), input.warnings.end());
  }
  return all;
}

const Image& image_of(const Simulation& simulation) {
  return detail::Access::state(simulation).image();
}

Result Simulation::run(const RunOptions& options) const { return run_with(*this, options, {}); }

bool sample(const Simulation& simulation, const RunOptions& options, const RunCompany& company,
            Cycle first, const engine::Sampler& sampler) {
  const detail::SimulationState& state = detail::Access::state(simulation);
  return engine::sample(state.image(), setup_for(state.setup, options, company),
                        engine_options(options, company), first, sampler);
}

const Setup& setup_of(const Simulation& simulation) {
  return detail::Access::state(simulation).setup;
}

std::vector<Rect> pes_at_fault(const Simulation& simulation, const Result& result) {
  const detail::SimulationState& state = detail::Access::state(simulation);
  return analysis::pes_at_fault(state.image(), state.setup, outcome_of(result));
}

Result run_with(const Simulation& simulation, const RunOptions& options,
                const RunCompany& company) {
  check_options(options);
  const detail::SimulationState& state = detail::Access::state(simulation);
  const Setup setup = setup_for(state.setup, options, company);
  return result_of(simulation, state.program, setup,
                   engine::run(state.image(), setup, engine_options(options, company)), options);
}

void set_host(Simulation& simulation, std::shared_ptr<const HostScript> script) {
  detail::Access::state(simulation).setup.host = std::move(script);
}

std::unique_ptr<engine::Session> start_session(const Simulation& simulation,
                                               const RunOptions& options) {
  check_options(options);
  const detail::SimulationState& state = detail::Access::state(simulation);
  return std::make_unique<engine::Session>(state.image(), setup_for(state.setup, options, {}),
                                           engine_options(options, {}));
}

Result finish_session(engine::Session& session, const Simulation& simulation,
                      const RunOptions& options) {
  const detail::SimulationState& state = detail::Access::state(simulation);
  return result_of(simulation, state.program, state.setup, session.finish(), options);
}

}  // namespace weft
