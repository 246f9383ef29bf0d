#include "fabric/core/configuration.hpp"

#include <bit>

namespace weft::fabric {
namespace {

// A position is a byte: a bit for each output, and above them the number of its one input.
constexpr int input_shift = 5;
constexpr unsigned output_bits = 0x1f;
constexpr unsigned no_input = all_ports.size();
constexpr unsigned unused_position = no_input << input_shift;

constexpr unsigned torn_down_bit = 1U << 15;  // Of a route's word.
constexpr unsigned ring_bit = 1U << 12;       // Of a switch's first word, as is the next.
constexpr int pop_shift = 13;
constexpr unsigned color_bits = 0x1f;
constexpr int output_color_shift = 4;

constexpr int field_output_shift = all_ports.size();  // In one of route_field::positions.

std::optional<unsigned> position_byte(const RouteSetting& route, int position) {
  const Rule& rule = route.positions[position];
  if (rule.swap || std::popcount(rule.inputs.bits) > 1) return std::nullopt;
  const unsigned input = rule.inputs.empty() ? no_input : std::countr_zero(rule.inputs.bits);
  return input << input_shift | rule.outputs.bits;
}

/// Hands inputs and outputs on to the positions that inherit them.
void pass_down(RouteSetting& route) {
  const Rule* before = route.positions.data();
  for (const int position : SetBits{route.used & ~1U}) {
    Rule& rule = route.positions[position];
    if (rule.inherits_inputs) rule.inputs = before->inputs;
    if (rule.inherits_outputs) rule.outputs = before->outputs;
    before = &rule;
  }
}

bool set_position(RouteSetting& route, int position, unsigned byte) {
  const unsigned input = byte >> input_shift;
  if (input > no_input) return false;
  Rule& rule = route.positions[position] = {};
  rule.outputs.bits = byte & output_bits;
  if (input != no_input) rule.inputs.add(static_cast<Port>(input));
  route.used &= ~(1U << position);
  if (position == 0 || byte != unused_position) route.used |= 1U << position;
  pass_down(route);
  return true;
}

std::optional<Word> read_route(const RouteSetting& route, bool torn_down) {
  const std::optional<unsigned> first = position_byte(route, 0);
  if (!first) return std::nullopt;
  return *first | (torn_down || !route.has(0) ? torn_down_bit : 0);
}

std::optional<Word> read_switch(const RouteSetting& route, int word) {
  if (word > 1) return 0;
  const std::optional<unsigned> low = position_byte(route, word + 1);
  const std::optional<unsigned> high =
      word == 1
          ? position_byte(route, 3)
          : ((route.ring ? ring_bit : 0) | static_cast<unsigned>(route.pop) << pop_shift) >> 8;
  if (!low || !high) return std::nullopt;
  return *high << 8 | *low;
}

bool write_switch(RouteSetting& route, int word, unsigned value) {
  if (word > 1) return value == 0;
  if (word == 1) return set_position(route, 2, value & 0xffU) && set_position(route, 3, value >> 8);
  route.ring = (value & ring_bit) != 0;
  route.pop = static_cast<PopMode>(value >> pop_shift & 3U);
  return (value & ~(0xffU | ring_bit | 3U << pop_shift)) == 0 &&
         set_position(route, 1, value & 0xffU);
}

bool write_routing(Tile& tile, const Register& which, unsigned value) {
  const auto color = static_cast<Color>(which.index);
  if (has_color(tile.plan->floor->kind->packet_colors, color)) return false;
  RouteSetting route = tile.configuration().routes[which.index];
  RouterSetting& router = tile.router;
  if (which.kind == Register::Kind::route) {
    if ((value & ~(0xffU | torn_down_bit)) != 0 || !set_position(route, 0, value & 0xffU))
      return false;
    router.torn_down &= ~color_bit(color);
    if ((value & torn_down_bit) != 0) router.torn_down |= color_bit(color);
  } else {
    if (!write_switch(route, which.word, value)) return false;
    if (which.word == 0 || !route.has(router.switches.position(color)))
      router.switches.set(color, 0);
    // Its further positions must wait for the route, too.
    if (route.is_switch() && !route.has(0)) router.torn_down |= color_bit(color);
  }
  tile.configuration().routes[which.index] = route;
  return true;
}

/// Null if the field is no filter's, or there is no such filter.
FilterState* filter_of(Tile& tile, Color color, int field) {
  if (field >= route_field::numbered_filter + route_field::filter_words) return nullptr;
  const std::vector<ColorFilter>& filters = tile.plan->floor->kind->filters;
  const std::ptrdiff_t index =
      field >= route_field::numbered_filter
          ? number(color)
          : std::ranges::find(filters, color, &ColorFilter::color) - filters.begin();
  return index < std::ssize(filters) ? tile.filters() + index : nullptr;
}

std::int32_t& filter_field(FilterState& filter, int field) {
  if (field >= route_field::numbered_filter) field -= route_field::filter_words;
  return field == route_field::filter_count   ? filter.count
         : field == route_field::filter_limit ? filter.limit
                                              : filter.last_kept;
}

Word read_field(Tile& tile, Color color, int field) {
  const RouteSetting& route = tile.routes()[number(color)];
  if (field < route_field::current) {
    const Rule& rule = route.positions[field];
    return (rule.inherits_inputs ? 0 : rule.inputs.bits) |
           (rule.inherits_outputs ? 0 : rule.outputs.bits) << field_output_shift;
  }
  if (field == route_field::current) return tile.router.switches.position(color);
  if (field == route_field::ring) return route.ring ? 1 : 0;
  if (field == route_field::pop) return static_cast<Word>(route.pop);
  if (field == route_field::torn_down) return has_color(tile.router.torn_down, color) ? 1 : 0;
  FilterState* filter = filter_of(tile, color, field);
  return filter != nullptr ? filter_field(*filter, field) : 0;
}

/// A swap is set for a whole color, so it stays.
void write_position(RouteSetting& route, int position, unsigned value) {
  const bool is_later = position > 0;
  const PortSet inputs{static_cast<std::uint8_t>(value & output_bits)};
  const PortSet outputs{static_cast<std::uint8_t>(value >> field_output_shift)};
  const bool swap = route.positions[route.has(position) ? position : 0].swap;
  route.positions[position] = {};
  route.used &= ~(1U << position);
  if (!is_later || value != 0) {
    route.positions[position] = {inputs, outputs, swap, is_later && inputs.empty(),
                                 is_later && outputs.empty()};
    route.used |= 1U << position;
  }
  pass_down(route);
}

bool write_route_field(Tile& tile, Color color, int field, unsigned value) {
  RouteSetting& route = tile.configuration().routes[number(color)];
  Switches& switches = tile.router.switches;
  if (field < route_field::current && value >> 2 * field_output_shift == 0) {
    write_position(route, field, value);
    if (!route.has(switches.position(color))) switches.set(color, 0);
  } else if (field == route_field::current && value < max_switch_positions &&
             (value == 0 || route.has(static_cast<int>(value)))) {
    switches.set(color, static_cast<int>(value));
  } else if (field == route_field::ring && value <= 1) {
    route.ring = value != 0;
  } else if (field == route_field::pop && value < pop_mode_names.size()) {
    route.pop = static_cast<PopMode>(value);
  } else {
    return false;
  }
  return true;
}

bool write_field(Tile& tile, Color color, int field, unsigned value) {
  if (has_color(tile.plan->floor->kind->packet_colors, color)) return false;
  if (field < route_field::torn_down) return write_route_field(tile, color, field, value);
  if (field == route_field::torn_down) {
    if (value > 1) return false;
    tile.router.torn_down = (tile.router.torn_down & ~color_bit(color)) | value << number(color);
    tile.general = true;  // The router clears this once no color is torn down.
    return true;
  }
  FilterState* filter = filter_of(tile, color, field);
  if (filter == nullptr) return false;
  std::int32_t& written = filter_field(*filter, field);
  written = static_cast<std::int32_t>(value);
  if (&written == &filter->limit) filter->laps = 0;
  return true;
}

/// Points each socket at the output of its color, and each color at the lowest-numbered input queue
/// that has it.
void rebind_queues(Tile& tile) {
  const std::vector<Socket>& sockets = tile.kernel().sockets;
  Configuration& configuration = tile.configuration();
  auto* queues = &tile.at<SocketQueues>(tile.plan->own_sockets);
  std::array<std::optional<QueueId>, max_colors> lowest;
  configuration.input_of = {};
  for (int i = 0; i < std::ssize(sockets); ++i) {
    const auto [input, output] = colors_of_socket(tile, i);
    queues[i] = tile.plan->floor->queues_of(i, {input, output});
    std::optional<QueueId>& taker = lowest[number(input)];
    if (!sockets[i].input || (taker && taker < sockets[i].input)) continue;
    taker = sockets[i].input;
    configuration.input_of[number(input)] = queues[i].input;
  }
}

Word& queue_word(Configuration& configuration, const Register& which) {
  return which.kind == Register::Kind::input_queue
             ? configuration.input_queues[which.index][which.word]
             : configuration.output_queues[which.index];
}

}  // namespace

void load_configuration(Tile& tile) {
  const Floorplan& floor = *tile.plan->floor;
  Configuration& configuration = *new (&tile.configuration()) Configuration{floor.painted};
  for (int i = 0; const Socket& socket : tile.kernel().sockets) {
    const int color = number(floor.kind->socket_colors[i++]);
    if (socket.input) configuration.input_queues[number(*socket.input)][0] = color;
    if (socket.output)
      configuration.output_queues[number(*socket.output)] = color << output_color_shift;
  }
  if (floor.kind->rewrites.recolors()) rebind_queues(tile);
}

std::optional<Word> read_configuration(Tile& tile, const Register& which) {
  if (which.kind == Register::Kind::field)
    return read_field(tile, static_cast<Color>(which.index), which.word);
  Configuration& configuration = tile.configuration();
  if (which.kind >= Register::Kind::input_queue) return queue_word(configuration, which);
  const RouteSetting& route = configuration.routes[which.index];
  if (which.kind == Register::Kind::switch_) return read_switch(route, which.word);
  return read_route(route, has_color(tile.router.torn_down, static_cast<Color>(which.index)));
}

bool write_configuration(Tile& tile, const Register& which, Word word, int colors) {
  if (which.kind == Register::Kind::field)
    return write_field(tile, static_cast<Color>(which.index), which.word, word);
  if (which.kind < Register::Kind::input_queue) return write_routing(tile, which, word);
  const int shift = which.kind == Register::Kind::output_queue ? output_color_shift : 0;
  if (which.word == 0 && static_cast<int>(word >> shift & color_bits) >= colors) return false;
  queue_word(tile.configuration(), which) = word;
  rebind_queues(tile);
  return true;
}

SocketColors colors_of_socket(Tile& tile, int socket) {
  const Configuration& configuration = tile.configuration();
  const auto& [input, output] =
      std::tie(tile.kernel().sockets[socket].input, tile.kernel().sockets[socket].output);
  const Color bound = tile.plan->floor->kind->socket_colors[socket];
  const auto color_in = [](unsigned word) { return static_cast<Color>(word & color_bits); };
  return {input ? color_in(configuration.input_queues[number(*input)][0]) : bound,
          output ? color_in(configuration.output_queues[number(*output)] >> output_color_shift)
                 : bound};
}

}  // namespace weft::fabric
