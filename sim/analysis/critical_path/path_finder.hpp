// Finds the critical path as the run goes, with no trace to search afterwards.
//
// Whatever a core or a router does, it does in the first cycle that it can. So one of the things
// that it needed came about in just that cycle, and that is its cause. Each slot, port and pipeline
// holds the chain of causes that made it what it is. An event picks the chain that ends in its own
// cycle, adds itself, and leaves the longer chain on whatever it changed. Take a receive
// in cycle 12:
//
//     the pipeline's chain ends at 9       it has been free for three cycles: not the cause
//     the wavelet's chain ends at 12       the cause: send 5, ramp 2, hops 3, ramp 2
//     the pipeline now holds               send 5, ramp 2, hops 3, ramp 2, receive 2
//
// The chain that reaches the run's last cycle has no gap, so its cycles add up to the run's.
#pragma once

#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/critical_path/chains.hpp"
#include "analysis/shadow_slots.hpp"

namespace weft::analysis {

/// The most segments, of all chains together, that may be left after a collection: 320 MiB.
inline constexpr std::size_t max_path_segments = std::size_t{1} << 23;

class PathFinder final : public Observer {
 public:
  explicit PathFinder(const Image& image, std::size_t most_segments = max_path_segments)
      : image_(image), lines_(image), most_segments_(most_segments) {}

  /// Once, after the run.
  CriticalPath take() { return std::move(path_); }

  void begin(std::span<const BufferSite> buffers) override;
  void end(Cycle cycles) override;
  void on_turn(const Turn& turn) override;
  void on_copy(const Copy& copy) override;
  void on_merger(const Merger& merger) override;
  void on_release(const Release& release) override;
  void on_feed(const Feed& feed) override;
  void on_host_gap(const HostGap& gap) override;

 private:
  /// The causes of the uses of a port or a switch, in the last two cycles that had any.
  using Uses = std::array<Chain, 2>;

  struct TileChains {
    Chain pipeline = Chain::origin;
    std::array<Uses, all_ports.size()> ports{};
    Uses ramp{};                    ///< From the core.
    Chain rewritten = Chain::none;  ///< Ends in the cycle from which the last rewrite holds.
  };

  struct BufferChains {
    Chain copied = Chain::none;
    Chain released = Chain::none;
    Color color{};  ///< Of its latest wavelet.
  };

  /// The chain that reaches furthest. Of several, that of the first PE.
  struct Furthest {
    Chain chain = Chain::none;
    Cycle end = 0;
    Coord pe;
  };

  struct State {
    Chains chains;
    ShadowSlots<Chain> slots;  ///< The arrival of a slot's wavelet, or the cause of its leaving.
    Grid<TileChains> tiles;
    std::vector<BufferChains> buffers;
    std::map<std::pair<Coord, int>, Uses> switches;           ///< By PE and pair of colors.
    std::map<std::tuple<Coord, Color, Port>, Chain> packets;  ///< The last use of each output.
    ShadowCables<Chain> cables;  ///< The cause of each wavelet's leaving.
    Chain host = Chain::origin;  ///< Ends in the cycle of its latest calls, or of its next.
    Furthest turn;
    Furthest move;
    Furthest flight;
  };

  Chain cause_of(const Turn& turn);
  Chain cause_of_move(BufferId from, BufferId to, Cycle cycle);
  Chain cause_of(const Copy& copy);
  Chain wait_for_packet(const Copy& copy);
  Chain wait_for_port(const Copy& copy);
  bool is_notice(const Copy& copy) const;
  void note_uses(const Copy& copy, Chain cause);
  void land(const Feed& feed);
  Chain wait_after(Chain event, Cycle cycle, StepKind kind, BufferId buffer, Port port = Port::core,
                   Cycle cycles = 1);
  Chain used_before(const Uses& uses, Cycle cycle) const;
  void note_use(Uses& uses, Chain cause) const;
  void send(BufferId to, Chain cause, const Segment& flight, int wavelets = 1);
  static void reach(Furthest& furthest, const Furthest& other);
  std::pair<Coord, int> switch_of(BufferId buffer) const;

  bool has_room();
  void for_each_chain(const Chains::Visit& visit);
  Chain chain_to(Cycle cycles);

  const Image& image_;
  SourceLines lines_;
  std::size_t most_segments_;
  std::span<const BufferSite> sites_;
  State state_;
  std::size_t next_collection_ = 0;
  CriticalPath path_;
};

}  // namespace weft::analysis
