#include "languages/paint/evaluate/printing.hpp"

#include <fmt/core.h>

namespace weft::paint {
namespace {

struct Printer {
  const EvaluatedLayout& layout;
  std::string text;

  void add(std::span<const Value> values) {
    for (const Value& value : values) {
      if (&value != &values.front()) text += ' ';
      if (std::ssize(text) > max_print_length) {
        text += "…";
        return;
      }
      std::visit(*this, value);
    }
  }

  void operator()(std::int64_t number) { text += std::to_string(number); }
  void operator()(double number) { text += fmt::format("{}", number); }
  void operator()(Name name) { text += *name.text; }
  void operator()(ColorId color) { text += layout.colors.describe(color); }
  void operator()(Bank bank) { text += fmt::format("bank({})", static_cast<std::int64_t>(bank)); }
  void operator()(Hole hole) { text += hole.written->span.text(); }
  void operator()(const RoutePattern* route) { text += to_string(route->on_pe({}, {})); }
  void operator()(Region region) {
    text += layout.regions.has_pes(region)
                ? "a region within " + to_string(layout.regions.bounds(region))
                : "a region of no PEs";
  }
  void operator()(List list) {
    text += '[';
    add(list.items->values);
    text += ']';
  }
  void operator()(auto other) { text += describe(other); }
};

}  // namespace

std::string printed(std::span<const Value> values, const EvaluatedLayout& layout) {
  Printer printer{layout};
  printer.add(values);
  return std::move(printer.text);
}

}  // namespace weft::paint
