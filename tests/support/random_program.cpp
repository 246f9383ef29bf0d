#include "support/random_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/program_draft.hpp"

namespace weft::test {
namespace {

class Generator : ProgramDraft {
 public:
  Generator(unsigned seed, bool whole_machine)
      : ProgramDraft(seed),
        whole_machine_(whole_machine),
        imagines_(seed % 4 > 1 && seed % 3 == 0) {}

  Sources comb(const Repetition& repetition) {
    width = dice.between(2, 7);
    height = dice.between(3, 20);
    spine = dice.one_in(2) ? 0 : dice.between(0, width - 1);
    return program(repetition);
  }

  Sources program(const Repetition& repetition) {
    std::string rounds;
    for (int round = dice.between(1, 2); round > 0; --round) {
      const bool crowded =
          whole_machine_ && flows == 0 && std::min(width, height) > 2 && dice.one_in(3);
      Flow statements = crowded ? crowded_flows(*this) : Flow{};
      statements.insert(statements.begin(), compute());
      for (int left = dice.between(1, 3) - (crowded ? 2 : 0); left > 0; --left) {
        for (const std::string& statement : flow()) statements.push_back(statement);
      }
      if (spine && !dice.one_in(4)) rounds += spine_flow();
      if (dice.one_in(2)) std::swap(statements.front(), statements.back());
      rounds +=
          fmt::format("phase \"round{}\" {} {{\n{}\n}}\n{}\n", round,
                      dice.one_in(8) ? "" : "parallel", fmt::join(statements, "\n"), compute());
    }
    if (imagines_) rounds += imagined_flows();
    const int passes = repetition.passes > 0 ? repetition.passes : dice.between(1, 3);
    // Off the spine of a comb, only the values depend on the row.
    const std::string start = !spine ? "control[0] = 4; y = ids[0]; x = ids[1];"
                                     : fmt::format("{} x = ids[1]; y = ids[0] * (x == {});",
                                                   dice.one_in(5) ? "control[0] = 4;" : "", *spine);
    const std::string kernel = fmt::format(
        "import router_registers;\n"
        "xp ids[2] address(0x7c45); u16 clock[1] address(0x7b30); u16 control[1] address(0x7b34);\n"
        "sp a[64], b[64], m[5][7], total; xp x, y; u16 time;\n{}"
        "main {{ {} ∀i in [0, 64) a[i] = 0.37 * (x + 3 * {} + i);\n"
        "{}∀pass in [0, {}) {{\n{}}}\ntime = clock[0]; {}\n{}}}\n{}",
        declarations + repetition.declarations, start, spine ? "ids[0]" : "y", prologue, passes,
        rounds + repetition.statements, spine ? "" : R"(if (x == y) print("total ", total);)",
        epilogue, handler.empty() ? "" : "#pragma teardown on\n{\n" + handler + "}");
    return {.layout = fmt::format("let g = rect(0 0 {} {})\n{}g : code('main [{}])", width, height,
                                  routes, bindings),
            .files = {{"main.w", kernel}},
            .tunings = tunings(),
            .lenient = whole_machine_ && dice.one_in(2),
            .setup = {.cables = cables,
                      .cable_cycles = dice.one_in(2) ? dice.between(1, 3) : dice.between(4, 50)}};
  }

 private:
  std::vector<std::string> tunings() {
    std::vector<std::string> chosen;
    for (const char* key : {"fabric.hop_cycles", "fabric.buffer", "ramp.latency", "ramp.buffer",
                            "ramp.width", "vector.transfer_rate", "core.input_queues",
                            "core.output_queues", "scalar.launch", "scalar.transfer"}) {
      if (dice.one_in(4)) chosen.push_back(fmt::format("{}={}", key, dice.between(1, 3)));
    }
    chosen.insert(chosen.end(), imagined_.begin(), imagined_.end());
    return chosen;
  }

  std::string compute() {
    const int n = dice.between(1, 20);
    return dice.pick(
        {fmt::format("∀i in [0, {}) b[i] = a[i] * b[i + 1];", n),
         fmt::format("∀i in [0, (x * 5 + y * {}) % 23) total += a[i] - b[i] * 0.5 + 1;", n),
         fmt::format("∀i in [0, 5) ∀j in [0, {}) m[i][j] += a[i * 7 + j];", 1 + n % 7),
         "∀i in [0, 5) ∀j in [0, 6) total += m[i][j] * a[j];",
         fmt::format("{{ xp n = {} + x; while (n > 0) n = n - 1; }}", n * 3),
         dice.one_in(6) ? fmt::format("∀i in [0, 62) b[i + y] = {};", n) : "{}"});
  }

  Flow flow() {
    const int n = dice.one_in(3) ? dice.between(10, 40) : dice.between(1, 6);
    const Direction way = direction();
    if (whole_machine_ && way.length > 1 && !dice.one_in(4)) return hardware_flow(*this, n, way);
    const std::string s = fmt::format("s{}", flows++);
    const int kind = way.length == 1 ? dice.between(0, 1) : dice.between(0, 9);
    if (kind == 0) {
      declarations += fmt::format("sp {0}_store[{1}]; sp fifo {0} = {{.mem={0}_store}};\n", s,
                                  dice.between(1, 4));
      return {send(s, n), receive(s, n)};
    }
    add_socket(s);
    if (kind == 1) {
      routes +=
          fmt::format("g : paint({} [C>C{}])\n", s, way.length == 1 ? std::string{way.to} : "");
      return {send(s, n), receive(s, n)};
    }
    return kind < 6 ? neighbors(s, n, way) : kind < 8 ? multicast(s, n, way) : gather(s, n, way);
  }

  /// For a machine with wider links, joined edges or adders. A kernel names each in a comment.
  std::string imagined_flows() {
    if (!dice.one_in(3)) {
      imagined_.push_back(fmt::format("fabric.link_width={}", dice.between(2, 4)));
      declarations += "// wide\n";
    }
    if (declarations.find("// crowd") != std::string::npos) return "";
    Flow statements;
    if (cables.empty() && !dice.one_in(6))
      statements = round_the_back(dice.between(1, 30), direction());
    if (const Direction way = direction(); way.length > 1 && dice.one_in(2))
      std::ranges::copy(combined(dice.between(1, 30), way), std::back_inserter(statements));
    return fmt::format("phase \"imagined\" parallel {{\n{{}}\n{}\n}}\n",
                       fmt::join(statements, "\n"));
  }

  /// Each PE sends to the next, and the last to the first.
  Flow round_the_back(int n, const Direction& way) {
    const std::string s = fmt::format("s{}", flows++);
    imagined_.emplace_back(way.to == 'L' || way.to == 'R' ? "fabric.wrap_x=1" : "fabric.wrap_y=1");
    declarations += "// wrapped\n";
    add_socket(s);
    routes += fmt::format(
        "let {0}_far = color() g : colorpair({0} {0}_far)\n"
        "g : paint({0}_far [CX{1}]) g : paint({0} [{2}XC])\n",
        s, way.to, way.from);
    return {send(s, n), receive(s, n)};
  }

  /// Every PE sends, and the routers make one value of each line's for its last PE.
  Flow combined(int n, const Direction& way) {
    const std::string s = fmt::format("s{}", flows++);
    const std::string how = dice.pick({"sum", "max", "min"});
    imagined_.emplace_back("fabric.adder=1");
    declarations += "// combined\n";
    add_socket(s);
    paint(way.first, s, fmt::format("C>{}", way.to));
    paint(way.middle, s, fmt::format("C{}>{} ; combine={}", way.from, way.to, how));
    paint(way.last, s, fmt::format("C{}>C ; combine={}", way.from, how));
    const std::string sends = send(s, n - (dice.one_in(10) ? 1 : 0));
    return {sends, fmt::format("if ({} == {}) {}", way.place, way.length - 1, receive(s, n))};
  }

  /// It holds the PEs of the spine up for different times, and mixes the rows' values.
  std::string spine_flow() {
    const std::string s = fmt::format("s{}", flows++);
    add_socket(s);
    const Direction way = along_spine();
    const int n = dice.between(1, 12);
    const Flow statements = dice.one_in(3) ? gather(s, n, way) : multicast(s, n, way);
    return fmt::format("if (x == {}) {{ {} ∀i in [0, {}) a[i] += b[i]; }}\n", *spine,
                       fmt::join(statements, " "), n);
  }

  Flow neighbors(const std::string& s, int n, const Direction& way) {
    paint_hops(s, way);
    if (dice.one_in(3)) {
      return {fmt::format(
          "if ({0} == 0) {1} else if ({0} == {2}) {3} else ∀i in [0, {4}) {5}[] <- {5}[] + a[i];",
          way.place, send(s, n), way.length - 1, receive(s, n), n, s)};
    }
    return {fmt::format("if ({} < {}) {}", way.place, way.length - 1, send(s, n)),
            fmt::format("if ({} > 0) {}", way.place, receive(s, n))};
  }

  Flow multicast(const std::string& s, int n, const Direction& way) {
    const bool to_all = !dice.one_in(3);
    paint_line(s, way, to_all);
    return {fmt::format("if ({} == 0) {}", way.place, send(s, n)),
            fmt::format("if ({} >= {}) {}", way.place, to_all ? 1 : way.length - 1, receive(s, n))};
  }

  /// Every PE sends to the last, through switches or, at the risk of a collision, merging routes.
  Flow gather(const std::string& s, int n, const Direction& way) {
    n = 1 + n % 5;
    const bool merges = dice.one_in(4);
    paint(way.first, s, fmt::format("C>{}", way.to));
    paint(way.middle, s,
          merges ? fmt::format("C{}>{}", way.from, way.to)
                 : fmt::format("C>{1} ; {0}>{1} ; pop={2}", way.from, way.to,
                               dice.pick({"always", "adv", "adv_nop"})));
    paint(way.last, s, fmt::format("{}>C", way.from));
    const std::string turn =
        merges ? ""
               : fmt::format("if ({} == 0) {}[] <- control(reset); else {}", way.place, s,
                             dice.pick({s + ".flip;", s + "[] <- control(advance);"}));
    return {fmt::format("if (pass == 0 && {} < {}) {{ {} {} }}", way.place, way.length - 1,
                        send(s, n), turn),
            fmt::format("if (pass == 0 && {} == {}) {}", way.place, way.length - 1,
                        receive(s, n, way.length - 1))};
  }

  bool whole_machine_;
  bool imagines_;
  std::vector<std::string> imagined_;  ///< Tunings.
};

}  // namespace

Sources random_program(unsigned seed, const Repetition& repetition) {
  return Generator(seed, seed % 2 == 0).program(repetition);
}

Sources random_comb(unsigned seed, const Repetition& repetition) {
  return Generator(seed, seed % 2 == 0).comb(repetition);
}

}  // namespace weft::test
