#include "study/job.hpp"

#include "study/observed_run.hpp"
#include "study/shake.hpp"

namespace weft::study {

Run run_job(Simulation simulation, const Settings& settings) {
  auto [result, summary] = observe(simulation, settings);
  if (settings.review) settings.review(simulation, result);
  const bool cut_short =
      result.status() == Status::interrupted || result.status() == Status::cycle_limit;
  if (settings.shakes > 0 && !cut_short) shake(simulation, result, settings, summary);
  return {std::move(result), std::move(summary)};
}

}  // namespace weft::study
