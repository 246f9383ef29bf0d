#include <algorithm>

#include "api/mapping.hpp"
#include "api/state.hpp"
#include "api/streams.hpp"

namespace weft {
namespace {

Array read(const Result& result, const Mapping& mapping) {
  return gather(image_of(result), mapping, *outcome_of(result).memories);
}

}  // namespace

std::string_view to_string(Status status) {
  switch (status) {
    case Status::finished: return "finished";
    case Status::deadlock: return "deadlock";
    case Status::fault: return "fault";
    case Status::cycle_limit: return "cycle-limit";
    case Status::interrupted: break;
  }
  return "interrupted";
}

const Image& image_of(const Result& result) {
  return image_of(detail::Access::state(result).program);
}

const engine::Outcome& outcome_of(const Result& result) {
  return detail::Access::state(result).outcome;
}

const std::vector<StreamPort>& output_ports_of(const Result& result) {
  return detail::Access::state(result).output_ports;
}

Status Result::status() const { return state_->status; }
Cycle Result::cycles() const { return state_->outcome.cycles; }
std::int64_t Result::wavelet_hops() const { return state_->outcome.wavelet_hops; }
double Result::seconds() const { return state_->outcome.seconds; }
std::vector<Diagnostic> Result::diagnostics() const { return state_->diagnostics; }

std::vector<Phase> Result::phases() const {
  std::vector<Phase> phases;
  phases.reserve(state_->outcome.phases.size());
  for (const auto& [name, count, last, total] : state_->outcome.phases) {
    phases.push_back({name, count, {last.min, last.max}, {total.min, total.max}});
  }
  return phases;
}

Array Result::get(std::string_view symbol) const {
  return read(*this, map_elements(find_symbol(symbols_of(state_->program), symbol)));
}

std::string get_raw(const Result& result, std::string_view symbol) {
  return read(result,
              map_words(find_symbol(symbols_of(detail::Access::state(result).program), symbol)))
      .bytes;
}

Array Result::get_field(std::string_view symbol, Block block) const {
  return read(*this, map_field(find_symbol(symbols_of(state_->program), symbol), block));
}

std::vector<std::uint32_t> Result::stream(std::string_view port) const {
  const std::vector<StreamPort>& ports = state_->output_ports;
  const auto found =
      std::ranges::find(ports, find_stream_port(image_of(*this), port, StreamWay::out));
  if (found == ports.end()) {
    fail(Code{"stream-port"}, {}, "no stream was attached to `{}` for this run", port);
  }
  return state_->outcome.outputs[found - ports.begin()];
}

}  // namespace weft
