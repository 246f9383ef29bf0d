#include "engine/forward/rows/estimates.hpp"

#include <numeric>

#include "fabric/plan/tallies.hpp"

namespace weft::engine::forward {

void Work::add(const Work& other, double times) {
  moves += times * other.moves;
  turns += times * other.turns;
  block_elements += times * other.block_elements;
}

WorkMeter::WorkMeter(const Image& image) {
  const fabric::Tallies tallies(image);
  for (const TileKind* kind : tallies.blocks) {
    for (const Instruction& instruction : image.kernels[kind->kernel].code) {
      const bool is_block = instruction.vector >= 0 && !instruction.transfers();
      kinds_.push_back(is_block ? &Work::block_elements : &Work::turns);
      kinds_.resize(kinds_.size() + fabric::tallies_of(instruction) - 1);
    }
  }
}

Work WorkMeter::read(const fabric::Journal& journal) const {
  Work work{.moves = static_cast<double>(std::reduce(journal.hops.begin(), journal.hops.end()))};
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    if (journal.runs[i] != 0 && kinds_[i] != nullptr)
      work.*kinds_[i] += static_cast<double>(journal.runs[i]);
  }
  return work;
}

}  // namespace weft::engine::forward
