// Random flows through the parts of the machine that painted routes and plain sockets do not reach.
#include <fmt/format.h>

#include <array>

#include "support/program_draft.hpp"
#include "support/random_program.hpp"

namespace weft::test {
namespace {

Direction reversed(const Direction& way) {
  return {way.to,     way.from, fmt::format("({} - {})", way.length - 1, way.place),
          way.length, way.last, way.middle,
          way.first};
}

Port port_of(char name) { return static_cast<Port>(std::string_view("LRUD").find(name)); }

struct HardwareFlow {
  ProgramDraft& draft;
  int n;
  Direction way;
  Dice& dice = draft.dice;
  int id = draft.flows++;
  std::string s = fmt::format("s{}", id);
  int color = 2 * id;  ///< This one and the next are its own.

  std::string numbered(int offset = 0) const { return fmt::format("color({})", color + offset); }

  /// The first PE of each line runs `first`, and the others `others`.
  static std::string along(const Direction& line, const std::string& first,
                           const std::string& others) {
    return fmt::format("if ({} == 0) {{ {} }} else {{ {} }}\n", line.place, first, others);
  }

  /// A broadcast each way on one unpainted color, which the teardown handler turns round.
  Flow rewritten() const {
    draft.add_socket(s, numbered());
    const auto route = [&](const Direction& line, const std::string& into) {
      return fmt::format("{0} = FROM_{1} | TO_C; if ({3} < {4}) {0} |= TO_{2};\n", into, line.from,
                         line.to, line.place, line.length - 1) +
             fmt::format("if ({} == 0) {} = FROM_C | TO_{};\n", line.place, into, line.to);
    };
    draft.declarations += fmt::format("u16 {0}_routes[2]; xp {0}_turn;\n", s);
    draft.prologue += route(way, s + "_routes[0]") + route(reversed(way), s + "_routes[1]") +
                      fmt::format("route_of[{}] = {}_routes[0];\n", color, s);
    draft.handler += fmt::format(
        "if ({0}_routes[1] != 0 && (route_of[{1}] & TORN_DOWN) != 0 && route_of[{1}] != 0x80a0) "
        "{{ {0}_turn = 1 - {0}_turn; route_of[{1}] = {0}_routes[{0}_turn]; }}\n",
        s, color);
    const auto broadcast = [&](const Direction& line) {
      return along(line, draft.send(s, n) + s + "[] <- control(TEARDOWN);", draft.receive(s, n));
    };
    const std::string there = broadcast(way);
    return {"{" + there + broadcast(reversed(way)) + "}"};
  }

  /// Every PE sends to the last, through switches that the kernel has set up. The last writes its
  /// route late, so wavelets wait for it.
  Flow switched() const {
    draft.add_socket(s, numbered());
    draft.prologue += fmt::format(
        "if ({0} < {1}) {{\n"
        "switch_of[{2}][0] = 0x4000 | FROM_{3} | TO_{4}; route_of[{2}] = FROM_C | TO_{4}; }}\n",
        way.place, way.length - 1, color, way.from, way.to);
    const int count = 1 + n % 4;
    const std::string sends = draft.send(s, count);
    const std::string opens =
        fmt::format("xp n = {}; while (n > 0) n = n - 1; route_of[{}] = FROM_{} | TO_C;",
                    dice.between(0, 60), color, way.from);
    return {fmt::format("if (pass == 0) {{ if ({} < {}) {{ {} {}.flip; }} else {{ {} {} }} }}",
                        way.place, way.length - 1, sends, s, opens,
                        draft.receive(s, count, way.length - 1))};
  }

  /// One socket serves two painted colors in turn.
  Flow recolored() const {
    draft.add_socket(s, numbered(), fmt::format("[[id={}]]", id));
    draft.paint_line(numbered(), way, true);
    draft.paint_line(numbered(1), reversed(way), true);
    const auto broadcast = [&](const Direction& line, int on) {
      return fmt::format("receive_on({0}, {1}); send_on({0}, {1});\n", id, on) +
             along(line, draft.send(s, n), draft.receive(s, n));
    };
    const std::string there = broadcast(way, color);
    return {"{" + there + broadcast(reversed(way), color + 1) + "}"};
  }

  Flow filtered() const {
    draft.add_socket(s);
    draft.paint_line(s, way, true);
    const int kept = dice.between(1, n);
    draft.declarations += fmt::format(
        "filter {0}_filter[counter] = {{.limit={1}, .maxpass={2}, .socket={0}, .state={3}}};\n", s,
        n - 1, kept - 1, kept < n && dice.one_in(2) ? 64 : 0);
    return {along(way, draft.send(s, n), draft.receive(s, kept))};
  }

  void add_packet_socket() const {
    if (draft.routes.find("bank(2)") == std::string::npos)
      draft.routes += "let net = bank(2) g : mp(net)\n";
    draft.add_socket(s, "color(net)");
  }

  /// Each PE sends a packet to the PE a fixed way off, or all to one.
  Flow packets() const {
    add_packet_socket();
    const bool to_one = dice.one_in(3);
    const int length = n % 9;
    const auto place = [&](const char* own, int size) {
      return fmt::format("({} + {}) % {}", to_one ? "0" : own, dice.between(0, size - 1), size);
    };
    const std::string to_x = place("x", draft.width);
    const std::string to_y = place("y", draft.height);
    draft.declarations += fmt::format("u32 {}_header;\n", s);
    draft.prologue += fmt::format(
        "{0}_header = (u32)({1}) << 20 | (u32)({2}) << 8 | ({2} < y) << 7 | ({2} > y) << 6 | "
        "{3};\n",
        s, to_x, to_y, length);
    draft.declarations += fmt::format("sp {0}_bits[1] address(&{0}_header);\n", s);
    const std::string sends =
        fmt::format("{{ {0}[] <- {0}_bits[0]; {1} }}", s, draft.send(s, length));
    return {sends,
            fmt::format("if (x == {} && y == {}) ", to_one ? to_x : "x", to_one ? to_y : "y") +
                draft.receive(s, length + 1, to_one ? draft.width * draft.height : 1)};
  }

  /// Each PE sends a burst of bare headers, each to a PE another way off.
  Flow scattered() const {
    add_packet_socket();
    draft.declarations +=
        fmt::format("u32 {0}_headers[{1}]; sp {0}_bits[{1}] address(&{0}_headers);\n", s, n);
    const int across = dice.between(1, 2);
    const int upward = dice.between(1, 3);
    draft.prologue += fmt::format(
        "∀k in [0, {1}) {{ u32 to_x = (x + k * {2}) % {3}, to_y = (y + k * k / {4} % 3) % {5};\n"
        "{0}_headers[k] = to_x << 20 | to_y << 8 | (to_y < y) << 7 | (to_y > y) << 6; }}\n",
        s, n, across, draft.width, upward, draft.height);
    return {fmt::format("∀i in [0, {1}) {0}[] <- {0}_bits[i];", s, n), draft.receive(s, n)};
  }

  /// It lasts long enough to meet whatever else is going on.
  Flow cross_traffic() const {
    draft.add_socket(s, numbered());
    draft.paint_line(s, way, false);
    const std::string sends = "∀k in [0, 4) " + draft.send(s, n);
    const std::string receives =
        fmt::format("if ({} == {}) ", way.place, way.length - 1) + draft.receive(s, n, 4);
    return {along(way, sends, receives)};
  }

  /// Each PE takes from the one before it, and the first from an iterator, with the same code.
  Flow described() const {
    draft.add_socket(s);
    draft.paint_hops(s, way);
    draft.declarations += fmt::format(
        "iterator {0}_own = ∀i in [0, ∞) ∀j in [0, {1}) a[30 - 2 * j]; stream {0}_from;\n"
        "iterator {0}_into = ∀i in [0, {2}) ∀j in [0, 7) m[{3}][j];\n",
        s, dice.between(1, 9), dice.one_in(6) ? "5" : "∞", dice.pick({"0", "4", "2", "1", "i"}));
    draft.prologue +=
        along(way, fmt::format("{0}_from = {0}_own;", s), fmt::format("{0}_from = {0};", s));
    const std::string takes =
        dice.pick({"{0}_into[] = (sp){0}_from[] + {0}_own[];", "total += (sp){0}_from[] * a[i];",
                   "{{ b[i] = {0}_from[]; if (b[i] > 9) reset {0}_own; }}",
                   "total = ∑ (sp){0}_from[] * b[i];"});
    return {fmt::format("if ({} < {}) ∀i in [0, {}) {}[] <- {}_own[];", way.place, way.length - 1,
                        n, s, s),
            fmt::format("∀i in [0, {}) ", n) + fmt::format(fmt::runtime(takes), s)};
  }

  /// What leaves the far end of each line comes back in at its start.
  Flow cabled() const {
    const std::string back = s + "_back";
    draft.add_socket(s, numbered());
    draft.add_socket(back, numbered(1));
    draft.paint(way.first, s, fmt::format("C>{}", way.to));
    for (const std::string& region : {way.middle, way.last})
      draft.paint(region, s, fmt::format("{}>{}", way.from, way.to));
    draft.paint(way.first, back, fmt::format("{}>C", way.from));

    const bool across = way.to == 'L' || way.to == 'R';
    const int lines = across ? draft.height : draft.width;
    const auto end = [&](char side, int line, int on) {
      const int far = side == 'R' || side == 'U' ? way.length - 1 : 0;
      return StreamPort{across ? Coord{far, line} : Coord{line, far}, port_of(side), Color(on)};
    };
    for (int line = 0, shift = dice.between(0, lines - 1); line < lines; ++line) {
      draft.cables.push_back(
          {end(way.to, line, color), end(way.from, (line + shift) % lines, color + 1)});
    }
    return {along(way, draft.send(s, n), ""), along(way, draft.receive(back, n), "")};
  }

  /// A few wavelets wait for a task that starts when all else is done.
  Flow dispatched() const {
    draft.add_socket(s);
    draft.paint_hops(s, way);
    draft.epilogue = fmt::format(
        "if ({0} == 0) {1} else forever dispatch({2}) {{ wavelet(sp v) {{ total += v; if ({0} < "
        "{3}) {2}[] <- total; }} }}\n",
        way.place, draft.send(s, n), s, way.length - 1);
    return {};
  }
};

}  // namespace

Flow hardware_flow(ProgramDraft& draft, int n, const Direction& way) {
  // In the order of `hardware_flow_names`, whose last is that of `crowded_flows`.
  constexpr std::array<Flow (HardwareFlow::*)() const, hardware_flow_names.size() - 1> kinds{
      &HardwareFlow::rewritten, &HardwareFlow::switched,  &HardwareFlow::recolored,
      &HardwareFlow::filtered,  &HardwareFlow::packets,   &HardwareFlow::described,
      &HardwareFlow::cabled,    &HardwareFlow::dispatched};
  int kind = draft.dice.between(0, kinds.size() - 1);
  // A program has room for one endless `dispatch`.
  while (kinds[kind] == &HardwareFlow::dispatched && !draft.epilogue.empty())
    kind = draft.dice.between(0, kinds.size() - 1);
  draft.declarations += fmt::format("// {}\n", hardware_flow_names[kind]);
  return (HardwareFlow{draft, n, way}.*kinds[kind])();
}

Flow crowded_flows(ProgramDraft& draft) {
  // A write with a variable index frees every color, so each link has a lane for all 24.
  draft.declarations += "// crowd\nxp spare = 23;\n";
  draft.prologue += "route_of[spare] = FROM_NOWHERE;\n";
  // The lanes of color 0 along a row share their bits with those of the packets along a column.
  Direction way = draft.direction();
  while (way.to != 'L' && way.to != 'R') way = draft.direction();
  Flow flows = HardwareFlow{draft, draft.dice.between(20, 40), way}.cross_traffic();
  for (const std::string& statement :
       HardwareFlow{draft, draft.dice.between(20, 40), way}.scattered())
    flows.push_back(statement);
  return flows;
}

}  // namespace weft::test
