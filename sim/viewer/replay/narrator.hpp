// Puts a PE's state in the program's own words: its files, lines, colors, phases and variables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/json.hpp"
#include "viewer/replay/pe_state.hpp"
#include "viewer/replay/router_view.hpp"

namespace weft::replay {

using namespace output;

struct ThreadView {
  std::string_view role;  ///< "main", "microthread", "spawned" or "handler".
  Span span;
  std::string doing;
  std::int64_t done = 0;  ///< Of the elements of a vector instruction.
  std::int64_t total = 0;
  bool dormant = false;  ///< It waits for a task that no socket starts.
  bool at_rest = false;
};

struct QueueView {
  std::string_view kind;     ///< "link", "input", "output", "notices", "cable" or "fifo".
  std::optional<Port> port;  ///< A FIFO has none, and shows no wavelets.
  std::string name;
  std::int64_t count = 0;
  std::int64_t capacity = 0;  ///< 0 for a cable, which has no limit and shows no wavelets.
  std::int64_t arriving = 0;
  std::vector<std::string> wavelets;  ///< For notices, the colors that were torn down.
  std::string socket;                 ///< The owner of a queue that the kernel can recolor.
  std::optional<int> number;          ///< Of a queue that the program has named.
};

struct TaskView {
  std::string name;
  std::string doing;
  bool active = false;
  bool blocked = false;
};

struct SwitchView {
  std::string color;
  int position = 0;
};

void to_json(Json& json, const ThreadView& thread);
void to_json(Json& json, const QueueView& queue);
void to_json(Json& json, const TaskView& task);
void to_json(Json& json, const SwitchView& route);

class Narrator {
 public:
  /// The image must outlive the narrator.
  explicit Narrator(const Image& image);

  /// The innermost phase that the main thread is in, as an index of phase_names(); or -1.
  int phase(Coord pe, const PeState& state) const;
  const std::vector<std::string>& phase_names() const { return phase_names_; }

  std::vector<ThreadView> threads(Coord pe, const PeState& state) const;
  /// Nothing unless the program is made of tasks.
  std::optional<std::vector<TaskView>> tasks(Coord pe, const PeState& state) const;
  /// Those that hold something, and then every FIFO.
  std::vector<QueueView> queues(Coord pe, const PeState& state) const;
  std::vector<SwitchView> switches(const PeState& state) const;
  RouterView router(Coord pe, const PeState& state) const {
    return view_router(image_, pe, state.tile);
  }
  std::vector<std::string> regions(Coord pe) const;

  std::string color_name(Color color) const;

 private:
  QueueView queue(Coord pe, const TileState& tile, const BufferState& buffer,
                  std::span<const Held> held) const;
  std::string payload_text(Color color, const Held& wavelet) const;

  const Image& image_;
  std::vector<std::string> phase_names_;
  std::vector<std::vector<int>> phase_at_;               ///< By kernel, then pc.
  std::array<std::optional<Type>, max_colors> carried_;  ///< `raw` where the users disagree.
};

/// The variables that have numbers of one type, less the structs that they are fields of.
std::vector<const Symbol*> variables_of(const Kernel& kernel);

/// The addresses of a variable's elements in order, for as long as they lie within `words`.
std::vector<std::int32_t> addresses_of(const Symbol& variable, std::size_t words);

}  // namespace weft::replay
