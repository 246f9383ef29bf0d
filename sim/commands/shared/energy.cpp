#include "commands/shared/energy.hpp"

#include <fmt/core.h>

#include <array>

#include "commands/shared/run_report.hpp"

namespace weft::commands {
namespace {

using fabric::EventCounts;

struct Event {
  const char* key;
  const char* heading;
  std::int64_t EventCounts::*count;
  int EnergySpec::*femtojoules;

  double joules(const EventCounts& counts, const EnergySpec& spec) const {
    return static_cast<double>(counts.*count) * spec.*femtojoules * 1e-15;
  }
};

constexpr std::array events{
    Event{"flops", "flops", &EventCounts::flops, &EnergySpec::flop_fj},
    Event{"memory_reads", "memory reads", &EventCounts::memory_reads, &EnergySpec::memory_read_fj},
    Event{"memory_writes", "writes", &EventCounts::memory_writes, &EnergySpec::memory_write_fj},
    Event{"ramp_wavelets", "on ramps", &EventCounts::ramp_wavelets, &EnergySpec::ramp_wavelet_fj},
    Event{"link_wavelets", "on links", &EventCounts::link_wavelets, &EnergySpec::link_wavelet_fj}};

/// Of every tile of the fabric, with code or not.
double static_joules(const RunSummary& run) {
  const ProgramSummary& program = run.program;
  if (run.cycles == 0) return 0;
  return modelled_seconds(run) * program.width * program.height * program.energy.static_uw * 1e-6;
}

double all_joules(const RunSummary& run) {
  return event_joules(run.counts.all, run.program.energy) + static_joules(run);
}

}  // namespace

double event_joules(const EventCounts& counts, const EnergySpec& spec) {
  double joules = 0;
  for (const Event& event : events) joules += event.joules(counts, spec);
  return joules;
}

Json counts_json(const EventCounts& counts) {
  Json json;
  for (const Event& event : events) json[event.key] = counts.*event.count;
  return json;
}

Json energy_json(const RunSummary& run) {
  Json json{{"joules", all_joules(run)}};
  for (const Event& event : events)
    json["parts"][event.key] = event.joules(run.counts.all, run.program.energy);
  json["parts"]["static"] = static_joules(run);
  return json;
}

std::vector<Figure> energy_figures(const RunSummary& run) {
  constexpr auto detail = Figure::Kind::detail;
  const EventCounts& counts = run.counts.all;
  return {{"flops", "Floating-point operations", counts.flops, detail},
          {"memory_reads", "Reads of memory", counts.memory_reads, detail},
          {"memory_writes", "Writes to memory", counts.memory_writes, detail},
          {"ramp_wavelets", "Wavelets on ramps", counts.ramp_wavelets, detail},
          {"link_wavelets", "Wavelets on links", counts.link_wavelets, detail},
          {"joules", "Energy (joules)", all_joules(run), detail}};
}

std::string counts_text(const RunSummary& run) {
  std::vector<Row> rows{{"phase"}};
  for (const Event& event : events) rows.back().emplace_back(event.heading);
  rows.back().emplace_back("energy");
  const auto add_row = [&](const std::string& name, const EventCounts& counts) {
    Row& row = rows.emplace_back(Row{name});
    for (const Event& event : events) row.push_back(grouped(counts.*event.count));
    row.push_back(energy(event_joules(counts, run.program.energy)));
  };
  for (std::size_t index = 0; const Phase& phase : run.phases)
    add_row(phase.name, run.counts.phases[index++]);
  add_row("whole run", run.counts.all);
  return fmt::format(
      "{}\nWith a static {}, the energy is {}. That is rough: it is only as good as the profile's "
      "`energy` keys.\n",
      table("<>>>>>>", rows), energy(static_joules(run)), energy(all_joules(run)));
}

}  // namespace weft::commands
