#include <fmt/core.h>

#include <algorithm>

#include "api/internal.hpp"
#include "api/symbols.hpp"
#include "base/text/counting.hpp"
#include "commands/shared/clock_readings.hpp"
#include "commands/shared/job.hpp"

namespace weft::commands {
namespace {

/// For each word of a kernel's memory, the variable there if timing should not change it.
using Steady = std::vector<const Symbol*>;

Steady steady_words(const Result& plain, Coord pe) {
  const Image& image = image_of(plain);
  const Kernel& kernel = *image.kernel_at(pe);
  const auto registers = static_cast<std::int32_t>(kernel.registers.size());
  const std::vector<engine::Slice> storage{
      {pe, -registers, registers + static_cast<std::int32_t>(kernel.memory.size())}};
  const std::vector<bool> readings = words_holding_clock_readings(
      kernel, image.machine, outcome_of(plain).memories->read(storage));
  Steady words(kernel.memory.size());
  for (const Symbol& symbol : kernel.symbols) {
    if (!symbol.type) continue;  // Its fields follow.
    for (const std::int32_t address : word_addresses(symbol)) {
      if (!readings[address]) words[address] = &symbol;
    }
  }
  return words;
}

/// By kernel. The first PE that runs one stands for the others.
std::vector<Steady> steady_words(const Result& plain) {
  const Image& image = image_of(plain);
  std::vector<Steady> steady(image.kernels.size());
  for_each_coord(image.kind_of, [&](Coord pe) {
    const int kernel = image.kind_at(pe).kernel;
    if (kernel >= 0 && steady[kernel].size() != image.kernels[kernel].memory.size())
      steady[kernel] = steady_words(plain, pe);
  });
  return steady;
}

std::vector<engine::Slice> memories_of_row(const Image& image, int y) {
  std::vector<engine::Slice> slices;
  for (int x = 0; x < image.kind_of.width; ++x) {
    if (const Kernel* kernel = image.kernel_at({x, y})) {
      slices.push_back({{x, y}, 0, static_cast<std::int32_t>(kernel->memory.size())});
    }
  }
  return slices;
}

std::optional<Note> changed_symbol(const Result& plain, const Result& shaken,
                                   const std::vector<Steady>& steady) {
  const Image& image = image_of(plain);
  for (int y = 0; y < image.kind_of.height; ++y) {
    const std::vector<engine::Slice> slices = memories_of_row(image, y);
    const std::vector<Word> before = outcome_of(plain).memories->read(slices);
    const std::vector<Word> after = outcome_of(shaken).memories->read(slices);
    std::size_t word = 0;
    for (const engine::Slice& slice : slices) {
      for (const Symbol* symbol : steady[image.kind_at(slice.pe).kernel]) {
        if (symbol != nullptr && before[word] != after[word]) {
          return Note{fmt::format("`{}` ends with another value on PE {}", symbol->name,
                                  to_string(slice.pe)),
                      symbol->span};
        }
        ++word;
      }
    }
  }
  return std::nullopt;
}

/// Whether a call reads a variable that should not change with timing, or a stream.
bool brings_steady_words(const HostCall& call, const Result& plain,
                         const std::vector<Steady>& steady) {
  const Image& image = image_of(plain);
  for (int index = 0; call.is_copy() && index < call.pes(); ++index) {
    const Coord pe = call.pe(index);
    const Export& source = *image.kernel_at(pe)->host.find(call.name);
    std::int32_t first = source.address;
    if (source.kind == Export::Kind::pointer)
      first = outcome_of(plain).memories->read({{{pe, first, 1}}})[0] / std::int32_t{sizeof(Word)};
    const Steady& words = steady[image.kind_at(pe).kernel];
    const auto end = std::min<std::int64_t>(first + call.count * call.element_words, words.size());
    for (std::int32_t word = std::max(first, 0); word < end; ++word) {
      if (words[word] == nullptr) return false;
    }
  }
  return true;
}

/// What the host has read may have been overwritten by the end of the run.
std::optional<Note> changed_reply(const Simulation& simulation, const Result& plain,
                                  const Result& shaken, const std::vector<Steady>& steady) {
  if (!outcome_of(plain).host) return std::nullopt;
  const auto& after = outcome_of(shaken).host.value().reply_hashes;
  for (const auto& [number, hash] : outcome_of(plain).host->reply_hashes) {
    const HostCall& call = setup_of(simulation).host->calls[number];
    const auto again = after.find(number);
    if (again != after.end() && again->second != hash && brings_steady_words(call, plain, steady))
      return Note{call.label + " brings other values"};
  }
  return std::nullopt;
}

std::optional<Note> changed_stream(const Result& plain, const Result& shaken) {
  const auto& before = outcome_of(plain).outputs;
  const auto changed = std::ranges::mismatch(before, outcome_of(shaken).outputs).in1;
  if (changed == before.end()) return std::nullopt;
  const StreamPort& port = output_ports_of(plain)[changed - before.begin()];
  return Note{fmt::format("the stream on color `{}` at PE {} carries other words",
                          image_of(plain).color_names[number(port.color)], to_string(port.pe))};
}

std::optional<Note> change(const Simulation& simulation, const Result& plain, const Result& shaken,
                           const Settings& settings, const std::vector<Steady>& steady) {
  if (shaken.status() != plain.status()) {
    return Note{fmt::format("the status is `{}` instead of `{}`", to_string(shaken.status()),
                            to_string(plain.status()))};
  }
  if (!settings.gives_results(plain.status())) return std::nullopt;
  if (auto symbol = changed_symbol(plain, shaken, steady)) return symbol;
  if (auto reply = changed_reply(simulation, plain, shaken, steady)) return reply;
  return changed_stream(plain, shaken);
}

/// Delays make a run longer, so meeting the limit says nothing of its result.
Diagnostic cut_short(int seed, const Result& plain, const Result& shaken) {
  return warning(Code{"shake-cut-short"}, {},
                 "shaking stopped at seed {}, whose run reached the limit of {}; "
                 "unshaken, it takes {}",
                 seed, counted(shaken.cycles(), "cycle"), grouped(plain.cycles()))
      .with_note("raise --max-cycles; if no limit is enough, the ending depends on timing");
}

void add_errors_of(const Result& shaken, RunSummary& summary) {
  std::ranges::copy_if(shaken.diagnostics(), std::back_inserter(summary.diagnostics),
                       [](const Diagnostic& said) { return said.severity == Severity::error; });
}

}  // namespace

void shake(const Simulation& simulation, const Result& plain, const Settings& settings,
           RunSummary& summary) {
  const std::vector<Steady> steady = steady_words(plain);
  ShakeSummary& shaking = summary.shake.emplace();
  Settings delayed = settings;
  for (int seed = 1; seed <= settings.shakes; ++seed) {
    delayed.run.shake = seed;
    const Result shaken = delayed.run_once(simulation);
    if (shaken.status() == Status::interrupted) {
      summary.status = Status::interrupted;
      return add_errors_of(shaken, summary);
    }
    if (shaken.status() == Status::cycle_limit) {
      return summary.diagnostics.push_back(cut_short(seed, plain, shaken));
    }
    ++shaking.runs;
    if (const std::optional<Note> changed = change(simulation, plain, shaken, settings, steady)) {
      shaking.changed_by = seed;
      summary.add_difference(
          error(Code{"timing-dependent"}, changed->span,
                "the result depends on timing or on queue depths: shaken with seed "
                "{}, {}",
                seed, changed->message));
      return add_errors_of(shaken, summary);
    }
  }
}

}  // namespace weft::commands
