#include "engine/forward/skipping.hpp"

namespace weft::engine {

std::string_view describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::switched_off: return "fast-forwarding is switched off";
    case Obstacle::watched: return "the run is observed or shaken";
    case Obstacle::ranks: return "the run is split over several ranks";
    case Obstacle::packets: return "some color carries packets";
    case Obstacle::combining: return "some router combines wavelets";
    case Obstacle::range_filter: return "some filter looks into the wavelets";
    case Obstacle::too_short: return "the run ended before a period could be recorded";
    case Obstacle::no_period: return "no PE was seen to repeat its instructions and addresses";
    case Obstacle::out_of_step: return "one PE repeats, but the whole fabric does not";
    case Obstacle::prints: return "it prints";
    case Obstacle::stray_address: return "it uses an address at which there is nothing";
    case Obstacle::vector_on_register: return "a vector instruction writes to a machine register";
    case Obstacle::counter_set: return "it sets the cycle counter in a way that does not repeat";
    case Obstacle::descriptor: return "the data choose a descriptor";
    case Obstacle::race: return "a vector instruction's addresses change while it runs";
    case Obstacle::endless_index: return "it uses the index of an endless range";
    case Obstacle::memory: return "there is too much to record";
    case Obstacle::slow: return "making and running a replay would save no time";
    case Obstacle::turned: return "a branch, an index or a length turned out differently";
    case Obstacle::end_in_sight: return "a stream or the run was about to end";
    case Obstacle::faults: return "a PE faults, perhaps only with another row's values";
    case Obstacle::repeats: return "they seem to repeat in time";
    case Obstacle::streams: return "it has streams or cables";
    case Obstacle::unlike_inputs: return "wavelets reach the rows in too many different rhythms";
  }
  return "";
}

}  // namespace weft::engine
