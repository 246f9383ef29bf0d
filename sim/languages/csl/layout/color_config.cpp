#include "languages/csl/layout/color_config.hpp"

#include "languages/csl/builtins/settings.hpp"

namespace weft::csl {
namespace {

constexpr int port_bits = all_ports.size();

/// One direction, or a tuple or an array of them.
PortSet ports_of(Unit& unit, const Value& value) {
  PortSet ports;
  if (value.type == unit.types.direction) {
    ports.add(static_cast<Port>(value.integer() % port_bits));
  } else if (value.type->is_tuple() || value.type->is(Type::Kind::array)) {
    for (std::int64_t i = 0; i < value.type->part_count(); ++i)
      ports.bits |= ports_of(unit, part_of(value, i)).bits;
  } else {
    unit.expected("a direction, or several", value);
  }
  return ports;
}

/// From `.{ .rx = …, .tx = … }`, or from a bit for each input and then for each output.
Rule rule_of(Unit& unit, const Value& value) {
  Rule rule;
  if (value.type->is_integer()) {
    rule.inputs.bits = static_cast<std::uint8_t>(value.integer() % (1 << port_bits));
    rule.outputs.bits =
        static_cast<std::uint8_t>((value.integer() >> port_bits) % (1 << port_bits));
    if (value.integer() >> 2 * port_bits != 0) unit.fail(Code{"csl-range"}, "routes have ten bits");
    return rule;
  }
  const Settings settings(unit, value);
  if (const auto inputs = settings.get("rx")) rule.inputs = ports_of(unit, *inputs);
  if (const auto outputs = settings.get("tx")) rule.outputs = ports_of(unit, *outputs);
  return rule;
}

/// Each release has had the settings of a switch in another struct.
class SwitchSettings {
 public:
  SwitchSettings(Unit& unit, const Settings& whole) : all_{whole} {
    for (const char* name : {"switches", "routes"}) {
      const std::optional<Value> inner = whole.get(name);
      if (inner && !inner->type->is_integer()) all_.emplace_back(unit, *inner);
    }
  }

  const Settings& with(std::string_view name) const {
    const auto found =
        std::ranges::find_if(all_, [&](const Settings& one) { return one.has(name); });
    return found != all_.end() ? *found : all_[0];
  }

 private:
  std::vector<Settings> all_;
};

void read_switch(Unit& unit, const SwitchSettings& settings, Route& route) {
  const Int start =
      settings.with("current_switch_pos").integer("current_switch_pos", 3).value_or(0);
  for (int position = 1; position < max_switch_positions; ++position) {
    const std::string name = fmt::format("pos{}", position);
    const std::optional<Value> given = settings.with(name).get(name);
    Rule rule = given ? rule_of(unit, *given) : Rule{};
    if (rule.inputs.empty() && rule.outputs.empty()) continue;
    rule.inherits_inputs = rule.inputs.empty();
    rule.inherits_outputs = rule.outputs.empty();
    if (rule.inherits_inputs) rule.inputs = route.positions.back().inputs;
    if (rule.inherits_outputs) rule.outputs = route.positions.back().outputs;
    if (position <= start) route.start = static_cast<int>(route.positions.size());
    route.positions.push_back(rule);
  }
  route.ring = settings.with("ring_mode").flag("ring_mode");
  route.pop = static_cast<PopMode>(
      settings.with("pop_mode")
          .choice("pop_mode", {"no_pop", "always_pop", "pop_on_advance", "pop_on_advance_nop"})
          .value_or(0));
}

void read_swaps(const SwitchSettings& settings, Route& route) {
  const bool along_x = settings.with("color_swap_x").flag("color_swap_x");
  const bool along_y = settings.with("color_swap_y").flag("color_swap_y");
  for (Rule& rule : route.positions) {
    rule.swap = rule.inputs.has(Port::left) || rule.inputs.has(Port::right) ? along_x
                : rule.inputs.has(Port::core)                               ? along_x && along_y
                                                                            : along_y;
  }
}

CounterFilter filter_of(Unit& unit, const Settings& settings) {
  settings.allow({"kind", "count_data", "count_control", "init_counter", "limit1", "limit2",
                  "max_counter", "filter_control", "max_idx", "min_idx", "fast_mode"});
  const auto number = [&](std::string_view name) {
    return static_cast<std::int32_t>(settings.integer(name, 0xffff).value_or(0));
  };
  const std::optional<int> kind = settings.choice("kind", {"counter", "sparse_counter", "range"});
  if (!kind) unit.fail(Code{"csl-type"}, "a filter needs a `kind`");
  CounterFilter filter{.span = unit.at->span, .kind = static_cast<CounterFilter::Kind>(*kind)};
  const bool is_range = filter.kind == CounterFilter::Kind::range;
  filter.limit = number(is_range ? "max_idx" : "limit1");
  filter.start = number(is_range ? "min_idx" : "init_counter");
  filter.last_kept = number("max_counter");
  if (settings.has("limit2")) filter.second_limit = number("limit2");
  filter.counts_data = settings.flag("count_data");
  filter.counts_control = settings.flag("count_control");
  filter.keeps_only_control = settings.flag("filter_control");
  if (filter.start > filter.limit)
    unit.fail(Code{"csl-range"}, "the filter starts at {}, past its limit of {}", filter.start,
              filter.limit);
  return filter;
}

}  // namespace

ColorConfig read_color_config(Unit& unit, int color, const Value& given) {
  const Settings settings(unit, given);
  settings.allow({"routes", "switches", "filter", "teardown", "color_swap_x", "color_swap_y",
                  "pop_mode", "ring_mode", "current_switch_pos", "pos1", "pos2", "pos3", "rx",
                  "tx"});
  if (settings.has("ce_inject"))
    unit.fail(Code{"csl-unsupported"}, "CE injection is not supported");
  if (!settings.has("routes") && !settings.has("rx") && !settings.has("teardown"))
    unit.fail(Code{"csl-type"}, "the configuration of a color needs `routes`");
  ColorConfig config{{.color = static_cast<Color>(color),
                      .positions = {rule_of(unit, settings.get("routes").value_or(given))},
                      .span = unit.site(),
                      .torn_down = settings.flag("teardown")}};
  const SwitchSettings switches(unit, settings);
  read_switch(unit, switches, config.route);
  read_swaps(switches, config.route);
  if (const auto filter = settings.get("filter"); filter && filter->type->part_count() > 0)
    config.filter = filter_of(unit, Settings(unit, *filter));
  return config;
}

}  // namespace weft::csl
