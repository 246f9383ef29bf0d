// The all-gather of kernels/collectives/buses.w.
//
// Each bus serves its senders one after another, so it has one clock: when the last wavelet so far
// passes the bus's start, or would have if it had come all that way. A PE that sends moves that
// clock on, and a PE that listens waits for it.
#include "commands/collective/chunks.hpp"
#include "commands/collective/model/stages.hpp"

namespace weft::commands {
namespace {

class Bus {
 public:
  Bus(int queue, const CollectiveCosts& costs) : queue_(queue), costs_(costs) {}

  /// For a PE so many `hops` from the start, which is `ready` to begin. Gives when it is free
  /// again.
  Cycle send(Cycle ready, int hops, std::int64_t values) {
    const Cycle stream = costs_.copying(values, queue_);
    const Cycle begins = ready + costs_.operation + costs_.varying_start(2);
    const Cycle own_end = begins + stream - hops * costs_.hop;
    const Cycle end = std::max(own_end, open_ + stream);
    if (values > 0) last_value_ = end;
    // The control wavelet takes a slot, and the flip one more if it waits behind a long chunk.
    const Cycle switching = costs_.control + costs_.flip;
    open_ = std::max(own_end + switching,
                     end + (values < costs_.machine.fabric.buffer_wavelets() ? 1 : 2));
    return begins + stream + switching;
  }

  /// When a PE has heard all the values that have been sent so far, of which so many are for it.
  Cycle hear(Cycle ready, int hops, std::int64_t values) const {
    const Cycle begins = ready + costs_.operation + costs_.varying_start(2);
    if (values == 0) return begins;
    return std::max(begins + costs_.copy_turns(values),
                    last_value_ + hops * costs_.hop + costs_.relay);
  }

 private:
  static constexpr Cycle long_ago = -(Cycle{1} << 40);

  int queue_;
  const CollectiveCosts& costs_;
  Cycle last_value_ = long_ago;
  Cycle open_ = long_ago;  ///< For the next sender.
};

}  // namespace

Cycle bus_cycles(std::vector<Cycle> free, std::int64_t length, int queue,
                 const CollectiveCosts& costs) {
  const auto pes = static_cast<int>(free.size());
  const int last = pes - 1;
  const int half = pes / 2;
  const auto chunk = [&](int place) { return Chunk{0, length}.part(pes, place); };
  const std::int64_t middle = chunk(half).first;
  Bus forward(queue, costs);
  Bus backward(queue, costs);

  // A PE between the ends first finds its bounds, and which half it is in.
  for (int place = 1; place < last; ++place)
    free[place] += 9 * costs.operation + costs.machine.scalar.branch;

  for (int place = 1; place < half; ++place)
    free[place] = backward.send(free[place], last - place, chunk(place).size());
  for (int place = 0; place < half; ++place)
    free[place] = backward.hear(free[place], last - place, middle - chunk(place).end);

  for (int place = last - 1; place >= 0; --place)
    free[place] = forward.send(free[place], place, chunk(place).size());
  for (int place = 1; place <= last; ++place)
    free[place] = forward.hear(free[place], place, chunk(place).first);

  for (int place = half; place <= last; ++place)
    free[place] = backward.send(free[place], last - place, chunk(place).size());
  for (int place = 0; place < last; ++place) {
    free[place] =
        backward.hear(free[place], last - place, length - std::max(middle, chunk(place).end));
  }
  return std::ranges::max(free);
}

}  // namespace weft::commands
