// Loads an experiment's inputs, runs it, and collects its outputs and verdicts.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "api/internal.hpp"
#include "api/mapping.hpp"
#include "api/streams.hpp"
#include "arrays/array_files.hpp"
#include "commands/run/experiment.hpp"
#include "commands/shared/data.hpp"

namespace weft::commands {
namespace {

using Kind = Target::Kind;

/// Runs `step`, and ties any Error that it throws to the line of the experiment that caused it.
template <class Step>
void on_behalf_of(const Target& target, Step step) {
  try {
    step();
  } catch (const Error& problem) {
    if (!target.span) throw;
    std::vector<Diagnostic> diagnostics = problem.diagnostics();
    Diagnostic& first = diagnostics.front();
    if (first.span) {
      first.notes.push_back({"the experiment names it here", target.span});
    } else {
      first.span = target.span;
    }
    throw Error(std::move(diagnostics));
  }
}

/// Programs that write TOML spell `u = { field = … }` as `u.field = …`, and `value` likewise. Only
/// the image tells that from a symbol of such a name.
Target resolved(const SymbolTable& symbols, Target target) {
  const std::size_t dot = target.name.rfind('.');
  if (!target.span || target.kind != Kind::symbol || dot == std::string::npos) return target;
  const std::string symbol = target.name.substr(0, dot);
  const std::string key = target.name.substr(dot + 1);
  if ((key != "field" && key != "value") || has_symbol(symbols, target.name) ||
      !has_symbol(symbols, symbol)) {
    return target;
  }
  return {key == "field" ? Kind::field : Kind::symbol, symbol, target.span};
}

/// A raw file comes as flat bytes, unless it proves to be an .npy file under another name.
bool came_raw(const Data& data, const Array& values) {
  return is_raw(data) && values.type == ElementType::u8 && values.shape.size() == 1;
}

void set_input(Simulation& simulation, const SymbolTable& symbols, const Input& input,
               DataReader& reader) {
  const auto [kind, name, span] = resolved(symbols, input.target);
  if (kind == Kind::stream) {
    return simulation.stream_in(
        name, stream_words(reader.load(input.data, ElementType::u32), reader.notes));
  }
  if (kind == Kind::field) {
    return simulation.set_field(name, reader.load(input.data));
  }
  Array values = reader.load(input.data, ElementType::u8);
  if (came_raw(input.data, values)) return set_raw(simulation, name, std::move(values.bytes));
  simulation.set(name, std::move(values));
}

void check_output(const SymbolTable& symbols, const Output& output) {
  if (output.target.kind == Kind::stream) return;
  PlacedSymbol symbol = find_symbol(symbols, output.target.name);
  output.target.kind == Kind::field ? map_field(std::move(symbol), output.block)
                                    : map_elements(std::move(symbol));
}

/// A stream that is both saved and checked is attached once.
void attach_output_streams(Simulation& simulation, const Image& image,
                           const Experiment& experiment) {
  std::set<StreamPort> attached;
  const auto attach = [&](const Target& target) {
    if (target.kind != Kind::stream) return;
    on_behalf_of(target, [&] {
      if (attached.insert(find_stream_port(image, target.name, StreamWay::out)).second) {
        simulation.stream_out(target.name);
      }
    });
  };
  for (const Output& output : experiment.outputs) attach(output.target);
  for (const Expectation& expectation : experiment.expectations) attach(expectation.target);
}

Array stream_as(const Result& result, const std::string& port, ElementType type) {
  const std::vector<std::uint32_t> words = result.stream(port);
  Array array = Array::of(words, {words.size()});
  array.type = type;
  return array;
}

std::string contents(const Result& result, const Output& output) {
  const std::string& name = output.target.name;
  const ArrayFormat format = array_format(output.path);
  switch (output.target.kind) {
    case Kind::stream: return format_array(stream_as(result, name, ElementType::u32), format);
    case Kind::field: return format_array(result.get_field(name, output.block), format);
    case Kind::symbol: break;
  }
  return format == ArrayFormat::raw ? get_raw(result, name)
                                    : format_array(result.get(name), format);
}

/// An expectation whose values have been read and found to fit.
struct Check {
  Target target;
  double tolerance = 0;
  Array values;
  bool raw = false;
  Block block;
};

Check prepare(const SymbolTable& symbols, const Expectation& expectation, DataReader& reader) {
  Check check{resolved(symbols, expectation.target), expectation.tolerance};
  const auto& [kind, name, span] = check.target;
  ElementType type{};
  if (kind == Kind::stream) {
    check.values = reader.load(expectation.data, ElementType::u32);
    type = word_type_of(check.values);
  } else if (kind == Kind::field) {
    check.values = reader.load(expectation.data);
    const Mapping mapping = fit_field(symbols, name, check.values);
    check.block = {mapping.column_stride, mapping.shape[0] / mapping.symbol.ys.size()};
    type = mapping.type;
  } else {
    check.values = reader.load(expectation.data, ElementType::u8);
    check.raw = came_raw(expectation.data, check.values);
    type = check.raw ? fit_raw(symbols, name, check.values.size()).type
                     : fit_elements(symbols, name, check.values).type;
  }
  if (check.values.from_text) check.values = convert(check.values, type, name, reader.notes);
  return check;
}

std::optional<std::string> shortfall(const Result& result, const Check& check) {
  const Target& target = check.target;
  const double tolerance = check.tolerance;
  if (target.kind == Kind::field) {
    return difference(result.get_field(target.name, check.block), check.values, tolerance);
  }
  if (target.kind == Kind::stream) {
    const Array words = stream_as(result, target.name, word_type_of(check.values));
    if (words.size() == check.values.size()) return difference(words, check.values, tolerance);
    return fmt::format(" carried {} words, not {}", words.size(), check.values.size());
  }
  if (!check.raw) return difference(result.get(target.name), check.values, tolerance);
  std::string bytes = get_raw(result, target.name);
  return difference({ElementType::u8, {bytes.size()}, std::move(bytes)}, check.values, 0);
}

void judge(const Result& result, const Check& check, ExperimentResult& verdict) {
  const Target& target = check.target;
  const std::optional<std::string> differs = shortfall(result, check);
  verdict.expectations.push_back({target.name, !differs});
  if (differs) {
    verdict.run.add_difference(error(Code{"expectation"}, target.span, target.name + *differs));
  }
}

void judge_status(Status expected, ExperimentResult& verdict) {
  if (verdict.run.status == Status::interrupted) return;
  verdict.ended_as_expected = verdict.run.status == expected;
  verdict.expectations.push_back({"status", verdict.ended_as_expected});
  if (verdict.ended_as_expected) return;
  verdict.run.add_difference(error(Code{"expectation"}, {}, "the status is `{}`, not `{}`",
                                   to_string(verdict.run.status), to_string(expected)));
}

/// An experiment that is ready to run.
struct Prepared {
  Simulation simulation;
  std::vector<Check> checks;
  std::vector<Diagnostic> notes;
};

Prepared prepare(const Program& program, const Experiment& experiment) {
  const SymbolTable& symbols = symbols_of(program);
  Prepared ready{.simulation = Simulation(program)};
  DataReader reader{*experiment.settings.context.files, experiment.warnings};
  for (const Input& input : experiment.inputs) {
    on_behalf_of(input.target, [&] { set_input(ready.simulation, symbols, input, reader); });
  }
  for (const Output& output : experiment.outputs) {
    on_behalf_of(output.target, [&] {
      // One that an option names has been entered already.
      if (output.target.span && experiment.settings.context.writes_files) {
        reader.files.enter(output.path, FileUse::data_output,
                           fmt::format("the output `{}`", output.target.name));
      }
      check_output(symbols, output);
    });
  }
  for (const Expectation& expected : experiment.expectations) {
    on_behalf_of(expected.target,
                 [&] { ready.checks.push_back(prepare(symbols, expected, reader)); });
  }
  attach_output_streams(ready.simulation, symbols.image, experiment);
  for (const Link& link : experiment.links) {
    on_behalf_of(link.target, [&] { ready.simulation.link(link.target.name, link.to); });
  }
  ready.notes = std::move(reader.notes);
  return ready;
}

/// A port that an option names is taken from the experiment file, however that spells it.
template <class Entry>
void drop_overridden(const Image& image, StreamWay way, std::vector<Entry>& entries) {
  std::set<StreamPort> typed;
  for (const Entry& entry : entries) {
    if (entry.target.kind == Kind::stream && !entry.target.span)
      typed.insert(find_stream_port(image, entry.target.name, way));
  }
  std::erase_if(entries, [&](const Entry& entry) {
    const Target& target = entry.target;
    bool overridden = false;
    if (target.kind == Kind::stream && target.span) {
      on_behalf_of(target,
                   [&] { overridden = typed.contains(find_stream_port(image, target.name, way)); });
    }
    return overridden;
  });
}

void drop_overridden(const Image& image, Experiment& experiment) {
  drop_overridden(image, StreamWay::in, experiment.inputs);
  drop_overridden(image, StreamWay::out, experiment.outputs);
  drop_overridden(image, StreamWay::out, experiment.links);
}

}  // namespace

std::vector<Diagnostic> rehearse(const Program& program, Experiment experiment) {
  drop_overridden(image_of(program), experiment);
  auto [simulation, checks, notes] = prepare(program, experiment);
  std::ranges::copy(simulation.diagnostics(), std::back_inserter(notes));
  return notes;
}

ExperimentResult run_experiment(Experiment experiment) {
  const SourceSearch search = experiment.settings.search();
  return run_experiment(std::move(experiment), search);
}

ExperimentResult run_experiment(Experiment experiment, const SourceSearch& search) {
  const Program program = compile_experiment(experiment, search);
  drop_overridden(image_of(program), experiment);
  auto [simulation, checks, notes] = prepare(program, experiment);
  auto [result, summary] = run_job(std::move(simulation), experiment.settings);
  summary.diagnostics.insert(summary.diagnostics.begin(), notes.begin(), notes.end());
  ExperimentResult verdict{.run = std::move(summary)};
  if (experiment.expected_status) judge_status(*experiment.expected_status, verdict);
  verdict.gave_results = experiment.settings.gives_results(verdict.run.status);
  if (verdict.gave_results || verdict.ended_as_expected) {
    for (const Check& check : checks) judge(result, check, verdict);
  }
  if (verdict.gave_results) {
    for (const Output& output : experiment.outputs) {
      verdict.files.push_back({output.path, contents(result, output)});
    }
  }
  return verdict;
}

}  // namespace weft::commands
