// Looks at a run by running it again: a simulation gives the same cycles every time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/replay/last_state.hpp"
#include "weft/weft.hpp"

namespace weft {
class Observer;
}

namespace weft::replay {

struct Request {
  RunOptions options;
  /// Of the PEs that are shown in detail, if the fabric is too large for all. By default it is
  /// where a fault or the cause of a deadlock lies, or else the first PE with code.
  std::optional<Coord> centre;
  bool last_state = false;
  bool recording = false;
  std::vector<Observer*> observers;
};

struct Replay {
  std::optional<LastState> last_state;  ///< Where the PEs stood when the run ended or was stopped.
  std::string recording;                ///< The whole run, as Recorder::json_members() gives it.
  std::vector<Rect> at_fault;
  std::optional<Coord> centre;  ///< If one was asked for.
  std::vector<Source> sources;  ///< Those that hold the program's code and routes.
};

/// Null if it is interrupted.
std::shared_ptr<const Replay> look_again(const Simulation& simulation, const Result& result,
                                         const Request& request);

/// What a page shows, as JSON. There is no replay of a program that could not run. `diagnostics`
/// are those of the report, and the members of `analyses` join those of the recording.
std::string run_data(std::string_view report_json, const std::vector<Diagnostic>& diagnostics,
                     const Replay* replay, Json analyses);

// A page, as one self-contained text. The parts of the replay are the files in page/.

/// What a page has besides the replay.
struct PageParts {
  std::string_view style;
  std::string_view markup;
  std::string_view libraries;  ///< Scripts of others, which need not be strict.
  std::string_view script;
  std::string_view start = "startReplay";  ///< The function that is given the data.
};

/// `data` is JSON.
std::string replay_page(std::string_view title, std::string_view data, const PageParts& more = {});

}  // namespace weft::replay
