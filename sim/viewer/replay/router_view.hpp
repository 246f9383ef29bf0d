// What a PE's router does at one moment, beyond what the layout painted.
#pragma once

#include <string>
#include <vector>

#include "fabric/observe/snapshot.hpp"
#include "output/json.hpp"

namespace weft::replay {

using namespace output;

struct RouteView {
  std::string color;
  Route route;
  std::string text;
  bool torn_down = false;
};

struct FilterView {
  std::string color;
  FilterState state;
  bool keeps_next = false;
};

/// One that has begun to pass, and not ended.
struct PacketView {
  std::string color;
  PacketState state;
};

/// The colors that a socket's queues have now. One that it does not have is empty.
struct SocketView {
  std::string name;
  std::string input;
  std::string output;
};

struct RouterView {
  std::vector<RouteView> routes;  ///< Those that the kernel has written, or that are torn down.
  std::vector<FilterView> filters;
  std::vector<PacketView> packets;
  std::vector<SocketView> sockets;  ///< Only if the kernel recolors its queues.
  bool by_compass = false;
};

RouterView view_router(const Image& image, Coord pe, const TileState& state);

/// Whether two states give the same view.
bool have_same_router(const TileState& one, const TileState& other);

/// "`east`", or by the compass "color 3".
std::string name_of_color(const std::string& label, bool by_compass);

/// A sentence for each part, as `--at` prints them.
std::vector<std::string> sentences(const RouterView& router);

void to_json(Json& json, const RouteView& view);
void to_json(Json& json, const FilterView& view);
void to_json(Json& json, const PacketView& view);
void to_json(Json& json, const SocketView& view);

}  // namespace weft::replay
