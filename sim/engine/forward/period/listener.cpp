#include "engine/forward/period/listener.hpp"

#include "base/interner.hpp"
#include "fabric/core/datapath.hpp"

namespace weft::engine::forward {

Listener::Listener(fabric::Fabric& fabric, fabric::Tile& tile, const Steering& steering)
    : world_(fabric.world()), tile_(tile), steering_(steering) {
  world_.witness = this;
  tile_.watched = true;
}

Listener::~Listener() {
  world_.witness = nullptr;
  tile_.watched = false;
}

void Listener::ran(const fabric::Datapath& path, const fabric::Decoded& instruction) {
  // Where a vector instruction on memory pauses depends on the scheduler's windows.
  const bool operates = instruction.op == Op::run_operation;
  const bool streams = operates && tile_.latch(path.running).has_channel();
  const bool pauses =
      path.thread().stage != fabric::Thread::Stage::start &&
      (instruction.form == fabric::Decoded::Form::memory_vector || (operates && !streams));
  if (pauses || beats_.size() == max_beats) return;
  const auto pc = &instruction - tile_.plan->code->instructions.data();
  std::uint64_t hash = hash_of(pc, path.clock() - latest_beat());
  for (const Operand& variable : steering_.variables[pc])
    hash = hash_of(hash, path.frame.read(variable));
  if (instruction.op == Op::begin_operation) {
    for (const fabric::Course& course : tile_.latch(runner_).courses)
      hash = hash_of(hash, course.place);
  }
  beats_.push_back(Beat{hash, path.clock(),
                        streams || instruction.transfers() || instruction.op == Op::next_task});
}

/// This is the prefix function of Knuth, Morris and Pratt, on the beats from last to first. If the
/// last n beats begin and end with the same `border` beats, they repeat every n − border.
std::optional<Rhythm> Listener::rhythm() const {
  const auto back = [&](std::size_t n) -> const Beat& { return beats_[beats_.size() - 1 - n]; };
  std::vector<std::uint32_t> borders(beats_.size());
  std::size_t round = 0;    // In beats.
  std::size_t covered = 0;  // By the rounds.
  for (std::size_t n = 1; n + 1 < beats_.size(); ++n) {
    std::uint32_t border = borders[n - 1];
    while (border > 0 && back(n).hash != back(border).hash) border = borders[border - 1];
    borders[n] = border += back(n).hash == back(border).hash ? 1 : 0;
    if (2 * std::size_t{border} < n + 1) continue;
    covered = n + 1;
    round = covered - border;
  }
  if (round == 0) return std::nullopt;
  Rhythm found{.period = latest_beat() - back(round).cycle,
               .round = round,
               .heard = beats_.size(),
               .lull = latest_beat()};
  const Cycle heard = latest_beat() - beats_.front().cycle;
  if (found.period == 0 || 2 * (latest_beat() - back(covered).cycle) < heard) return std::nullopt;

  std::optional<Cycle> later;
  Cycle longest = 0;
  for (std::size_t n = 0; n < 2 * round; ++n) {
    const Beat& beat = back(n);
    if (!beat.transfers) continue;
    if (later && *later - beat.cycle > longest) {
      longest = *later - beat.cycle;
      found.lull = beat.cycle + longest / 2;
    }
    later = Cycle{beat.cycle};
  }
  return found;
}

bool Listener::keeps(const Rhythm& rhythm) const {
  for (std::size_t beat = rhythm.heard; beat < beats_.size(); ++beat) {
    if (beats_[beat].hash != beats_[beat - rhythm.round].hash) return false;
  }
  return true;
}

}  // namespace weft::engine::forward
