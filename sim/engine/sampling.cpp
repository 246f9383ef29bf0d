#include "engine/sampling.hpp"

#include <algorithm>

#include "engine/host/conductor.hpp"
#include "engine/stepper.hpp"

namespace weft::engine {

bool sample(const Image& image, const Setup& setup, const Options& options, Cycle first,
            const Sampler& sampler) {
  Stepper stepper(image, setup, lone_rank(), options);
  std::optional<Conductor> conductor;
  if (setup.host) conductor.emplace(stepper, false);
  const auto advance = [&](Cycle limit) {
    return conductor ? conductor->advance(limit) : stepper.advance(limit);
  };
  Cycle shown = first;
  for (std::optional<Cycle> next = first; next; next = sampler(stepper.part->fabric, shown)) {
    shown = *next;
    if (!advance(shown)) return false;
  }
  if (!stepper.probe) return true;
  // run() steps the cycle of a fault too, and observers must hear the same from both.
  if (!advance(std::min(shown + 1, options.max_cycles))) return false;
  stepper.probe->finish(shown);
  return true;
}

}  // namespace weft::engine
