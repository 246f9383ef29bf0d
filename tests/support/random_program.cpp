#include "support/random_program.hpp"

#include <fmt/format.h>

#include "support/dice.hpp"

namespace weft::test {
namespace {

/// A way across the grid, in the words of both languages.
struct Direction {
  char from;
  char to;
  std::string place;  ///< A PE's distance from the side that wavelets start at.
  int length;
  std::string first;  ///< The regions at that side, between, and at the far side.
  std::string middle;
  std::string last;
};

/// Statements that together move some wavelets. They may run in any order or side by side.
using Flow = std::vector<std::string>;

class Generator {
 public:
  explicit Generator(unsigned seed)
      : dice_(seed),
        width_(dice_.between(1, 5)),
        height_(dice_.one_in(2) ? dice_.between(1, 5) : dice_.between(8, 26)) {}

  Sources program() {
    std::string rounds;
    for (int round = dice_.between(1, 2); round > 0; --round) {
      Flow statements{compute()};
      for (int flows = dice_.between(1, 3); flows > 0; --flows) {
        for (const std::string& statement : flow()) statements.push_back(statement);
      }
      if (dice_.one_in(2)) std::swap(statements.front(), statements.back());
      rounds +=
          fmt::format("phase \"round{}\" {} {{\n{}\n}}\n{}\n", round,
                      dice_.one_in(8) ? "" : "parallel", fmt::join(statements, "\n"), compute());
    }
    const std::string kernel = fmt::format(
        "xp ids[2] address(0x7c45); u16 clock[1] address(0x7b30); u16 control[1] address(0x7b34);\n"
        "sp a[64], b[64], m[5][7], total; xp x, y; u16 time;\n{}"
        "main {{ control[0] = 4; y = ids[0]; x = ids[1]; ∀i in [0, 64) a[i] = 0.37 * (x + 3 * y + "
        "i);\n"
        "∀pass in [0, {}) {{\n{}}}\ntime = clock[0]; if (x == y) print(\"total \", total); }}",
        declarations_, dice_.between(1, 3), rounds);
    return {.layout = fmt::format("let g = rect(0 0 {} {})\n{}g : code('main [{}])", width_,
                                  height_, routes_, bindings_),
            .files = {{"main.w", kernel}},
            .tunings = tunings()};
  }

 private:
  std::vector<std::string> tunings() {
    std::vector<std::string> chosen;
    for (const char* key : {"fabric.hop_cycles", "fabric.buffer", "ramp.latency", "ramp.buffer",
                            "ramp.width", "vector.transfer_rate", "core.input_queues",
                            "core.output_queues", "scalar.launch", "scalar.transfer"}) {
      if (dice_.one_in(4)) chosen.push_back(fmt::format("{}={}", key, dice_.between(1, 3)));
    }
    return chosen;
  }

  Direction direction() {
    const auto column = [&](int x, int n) {
      return fmt::format("rect({} 0 {} {})", x, std::max(n, 0), height_);
    };
    const auto row = [&](int y, int n) {
      return fmt::format("rect(0 {} {} {})", y, width_, std::max(n, 0));
    };
    const int w = width_;
    const int h = height_;
    switch (dice_.between(0, 3)) {
      case 0: return {'L', 'R', "x", w, column(0, 1), column(1, w - 2), column(w - 1, 1)};
      case 1:
        return {
            'R',         'L', fmt::format("({} - x)", w - 1), w, column(w - 1, 1), column(1, w - 2),
            column(0, 1)};
      case 2: return {'D', 'U', "y", h, row(0, 1), row(1, h - 2), row(h - 1, 1)};
      default:
        return {'U',           'D',      fmt::format("({} - y)", h - 1), h, row(h - 1, 1),
                row(1, h - 2), row(0, 1)};
    }
  }

  std::string compute() {
    const int n = dice_.between(1, 20);
    return dice_.pick(
        {fmt::format("∀i in [0, {}) b[i] = a[i] * b[i + 1];", n),
         fmt::format("∀i in [0, (x * 5 + y * {}) % 23) total += a[i] - b[i] * 0.5 + 1;", n),
         fmt::format("∀i in [0, 5) ∀j in [0, {}) m[i][j] += a[i * 7 + j];", 1 + n % 7),
         "∀i in [0, 5) ∀j in [0, 6) total += m[i][j] * a[j];",
         fmt::format("{{ xp n = {} + x; while (n > 0) n = n - 1; }}", n * 3),
         dice_.one_in(6) ? fmt::format("∀i in [0, 60) b[i + y] = {};", n) : "{}"});
  }

  std::string send(const std::string& socket, int n) {
    return dice_.pick({fmt::format("∀i in [0, {}) {}[] <- a[i];", n, socket),
                       fmt::format("∀i in [0, {}) {}[] <- a[i] * total;", n, socket),
                       fmt::format("∀i in [0, {}) {}[] <- a[i] + b[i] + 1;", n, socket)});
  }

  std::string receive(const std::string& socket, int n, int senders = 1) {
    if (dice_.one_in(40)) n += dice_.between(-1, 1);
    return fmt::format("∀k in [0, {}) ∀i in [0, {}) ", senders, n) +
           dice_.pick({"b[i] <- ", "b[i] += ", "total += ", "b[i] = b[i] * 0.25 - a[i] + "}) +
           socket + "[];";
  }

  Flow flow() {
    const std::string s = fmt::format("s{}", flows_++);
    const int n = dice_.one_in(3) ? dice_.between(10, 40) : dice_.between(1, 6);
    const Direction way = direction();
    const int kind = way.length == 1 ? dice_.between(0, 1) : dice_.between(0, 9);
    if (kind == 0) {
      declarations_ += fmt::format("sp {0}_store[{1}]; sp fifo {0} = {{.mem={0}_store}};\n", s,
                                   dice_.between(1, 4));
      return {send(s, n), receive(s, n)};
    }
    declarations_ += fmt::format("sp socket {};\n", s);
    bindings_ += fmt::format("{0}:{0} ", s);
    routes_ += fmt::format("let {} = color()\n", s);
    if (kind == 1) {
      routes_ +=
          fmt::format("g : paint({} [C>C{}])\n", s, way.length == 1 ? std::string{way.to} : "");
      return {send(s, n), receive(s, n)};
    }
    return kind < 6 ? neighbors(s, n, way) : kind < 8 ? multicast(s, n, way) : gather(s, n, way);
  }

  void paint(const std::string& region, const std::string& color, const std::string& route) {
    routes_ += fmt::format("g : union(paint({} {} [{}]))\n", region, color, route);
  }

  Flow neighbors(const std::string& s, int n, const Direction& way) {
    routes_ += fmt::format(
        "let {0}_far = color() g : colorpair({0} {0}_far)\n"
        "g : paint({0}_far [CX{1}|{1}]) g : paint({0} [{2}|{2}XC])\n",
        s, way.to, way.from);
    if (dice_.one_in(3)) {
      return {fmt::format(
          "if ({0} == 0) {1} else if ({0} == {2}) {3} else ∀i in [0, {4}) {5}[] <- {5}[] + a[i];",
          way.place, send(s, n), way.length - 1, receive(s, n), n, s)};
    }
    return {fmt::format("if ({} < {}) {}", way.place, way.length - 1, send(s, n)),
            fmt::format("if ({} > 0) {}", way.place, receive(s, n))};
  }

  Flow multicast(const std::string& s, int n, const Direction& way) {
    const bool to_all = !dice_.one_in(3);
    paint(way.first, s, fmt::format("C>{}", way.to));
    paint(way.middle, s, fmt::format("{}>{}{}", way.from, to_all ? "C" : "", way.to));
    paint(way.last, s, fmt::format("{}>C", way.from));
    return {fmt::format("if ({} == 0) {}", way.place, send(s, n)),
            fmt::format("if ({} >= {}) {}", way.place, to_all ? 1 : way.length - 1, receive(s, n))};
  }

  /// Every PE sends to the last, through switches or, at the risk of a collision, merging routes.
  Flow gather(const std::string& s, int n, const Direction& way) {
    n = 1 + n % 5;
    const bool merges = dice_.one_in(4);
    paint(way.first, s, fmt::format("C>{}", way.to));
    paint(way.middle, s,
          merges ? fmt::format("C{}>{}", way.from, way.to)
                 : fmt::format("C>{1} ; {0}>{1} ; pop={2}", way.from, way.to,
                               dice_.pick({"always", "adv", "adv_nop"})));
    paint(way.last, s, fmt::format("{}>C", way.from));
    const std::string turn =
        merges ? ""
               : fmt::format("if ({} == 0) {}[] <- control(reset); else {}", way.place, s,
                             dice_.pick({s + ".flip;", s + "[] <- control(advance);"}));
    return {fmt::format("if (pass == 0 && {} < {}) {{ {} {} }}", way.place, way.length - 1,
                        send(s, n), turn),
            fmt::format("if (pass == 0 && {} == {}) {}", way.place, way.length - 1,
                        receive(s, n, way.length - 1))};
  }

  Dice dice_;
  int width_;
  int height_;
  int flows_ = 0;
  std::string declarations_;
  std::string bindings_;
  std::string routes_;
};

}  // namespace

Sources random_program(unsigned seed) { return Generator(seed).program(); }

}  // namespace weft::test
