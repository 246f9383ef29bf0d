#include "support/program_draft.hpp"

#include <fmt/format.h>

namespace weft::test {

Direction ProgramDraft::direction() {
  const auto column = [&](int x, int n) {
    return fmt::format("rect({} 0 {} {})", x, std::max(n, 0), height);
  };
  const auto row = [&](int y, int n) {
    return fmt::format("rect(0 {} {} {})", y, width, std::max(n, 0));
  };
  const int w = width;
  const int h = height;
  switch (dice.between(0, spine ? 1 : 3)) {
    case 0: return {'L', 'R', "x", w, column(0, 1), column(1, w - 2), column(w - 1, 1)};
    case 1:
      return {
          'R',         'L', fmt::format("({} - x)", w - 1), w, column(w - 1, 1), column(1, w - 2),
          column(0, 1)};
    case 2: return {'D', 'U', "y", h, row(0, 1), row(1, h - 2), row(h - 1, 1)};
    default:
      return {'U', 'D', fmt::format("({} - y)", h - 1), h, row(h - 1, 1), row(1, h - 2), row(0, 1)};
  }
}

Direction ProgramDraft::along_spine() {
  const auto rows = [&](int y, int n) { return fmt::format("rect({} {} 1 {})", *spine, y, n); };
  const int h = height;
  if (dice.one_in(2)) return {'D', 'U', "y", h, rows(0, 1), rows(1, h - 2), rows(h - 1, 1)};
  return {'U', 'D', fmt::format("({} - y)", h - 1), h, rows(h - 1, 1), rows(1, h - 2), rows(0, 1)};
}

void ProgramDraft::add_socket(const std::string& name, const std::string& color,
                              const std::string& attributes) {
  declarations += fmt::format("sp socket {} {};\n", name, attributes);
  bindings += fmt::format("{0}:{0} ", name);
  routes += fmt::format("let {} = {}\n", name, color);
}

void ProgramDraft::paint(const std::string& region, const std::string& color,
                         const std::string& route) {
  routes += fmt::format("g : union(paint({} {} [{}]))\n", region, color, route);
}

void ProgramDraft::paint_line(const std::string& color, const Direction& way, bool to_all) {
  paint(way.first, color, fmt::format("C>{}", way.to));
  paint(way.middle, color, fmt::format("{}>{}{}", way.from, to_all ? "C" : "", way.to));
  paint(way.last, color, fmt::format("{}>C", way.from));
}

void ProgramDraft::paint_hops(const std::string& color, const Direction& way) {
  routes += fmt::format(
      "let {0}_far = color() g : colorpair({0} {0}_far)\n"
      "g : paint({0}_far [CX{1}|{1}]) g : paint({0} [{2}|{2}XC])\n",
      color, way.to, way.from);
}

std::string ProgramDraft::send(const std::string& socket, int n) {
  return dice.pick({fmt::format("∀i in [0, {}) {}[] <- a[i];", n, socket),
                    fmt::format("∀i in [0, {}) {}[] <- a[i] * total;", n, socket),
                    fmt::format("∀i in [0, {}) {}[] <- a[i] + b[i] + 1;", n, socket)});
}

std::string ProgramDraft::receive(const std::string& socket, int n, int senders) {
  if (dice.one_in(40)) n += dice.between(-1, 1);
  return fmt::format("∀k in [0, {}) ∀i in [0, {}) ", senders, n) +
         dice.pick({"b[i] <- ", "b[i] += ", "total += ", "b[i] = b[i] * 0.25 - a[i] + "}) + socket +
         "[];";
}

}  // namespace weft::test
