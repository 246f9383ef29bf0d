// A run's counts of events, and the energy that the profile gives them.
#pragma once

#include "commands/report.hpp"
#include "commands/shared/summary.hpp"

namespace weft::commands {

Json counts_json(const fabric::EventCounts& counts);
/// Of the events alone. A phase has no share of the static part, since phases overlap.
double event_joules(const fabric::EventCounts& counts, const EnergySpec& spec);
Json energy_json(const RunSummary& run);
std::vector<Figure> energy_figures(const RunSummary& run);
std::string counts_text(const RunSummary& run);

}  // namespace weft::commands
