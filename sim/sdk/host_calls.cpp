#include "sdk/host_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/pe_names.hpp"
#include "base/text/counting.hpp"
#include "base/text/excerpt.hpp"
#include "fabric/tile.hpp"

namespace weft::sdk {
namespace {

constexpr auto bad_call = Code{"host-call"};
using Kind = HostCall::Kind;

const std::map<std::string, Kind> kinds_by_name{
    {"write", Kind::write},   {"read", Kind::read}, {"feed", Kind::feed}, {"drain", Kind::drain},
    {"launch", Kind::launch}, {"wait", Kind::wait}, {"poll", Kind::poll}};

Rect read_rectangle(const Json& request, const Image& image) {
  const auto [x, y, width, height] = request.at("rectangle").get<std::array<std::int64_t, 4>>();
  const Grid<std::uint32_t>& all = image.kind_of;
  if (x < 0 || y < 0 || width < 0 || height < 0 || width > all.width - x ||
      height > all.height - y) {
    fail(bad_call, {}, "{} × {} PEs from ({}, {}) do not lie within the program's {} × {}", width,
         height, x, y, all.width, all.height);
  }
  return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(width),
          static_cast<int>(height)};
}

template <class Test>
std::vector<Coord> pes_lacking(const HostCall& call, const Image& image, const Test& has) {
  std::vector<Coord> lacking;
  for (int index = 0; index < call.pes(); ++index) {
    const Kernel* kernel = image.kernel_at(call.pe(index));
    if (kernel == nullptr || !has(kernel->host)) lacking.push_back(call.pe(index));
  }
  return lacking;
}

void read_variable(const Json& head, const Image& image, HostCall& call) {
  call.name = head.at("name").get<std::string>();
  call.element_words = head.at("is_16_bit").get<bool>() ? 1 : 2;
  const std::vector<Coord> lacking = pes_lacking(call, image, [&](const HostPort& port) {
    const Export* found = port.find(call.name);
    return found != nullptr && found->kind != Export::Kind::function;
  });
  if (!lacking.empty())
    fail(bad_call, {}, "no variable is exported as {} on {}", backquoted(call.name),
         name_pes(lacking));
  const std::int64_t words = std::int64_t{call.count} * call.element_words;
  if (words > image.machine.core.memory_words) {
    fail(bad_call, {}, "{} of {} bits are more than a PE's memory holds",
         counted(call.count, "element"), 16 * call.element_words);
  }
}

void read_color(const Json& head, const Image& image, HostCall& call) {
  const auto color = head.at("color").get<std::int64_t>();
  const bool is_in = call.kind == Kind::feed;
  const auto way = is_in ? &HostPort::streams_in : &HostPort::streams_out;
  const auto has_it = [&](const HostPort& port) {
    return color >= 0 && color < max_colors && has_color(port.*way, static_cast<Color>(color));
  };
  call.color = static_cast<Color>(color);
  const std::vector<Coord> lacking = pes_lacking(call, image, has_it);
  if (lacking.empty()) return;
  const Kernel* kernel = image.kernel_at(lacking.front());
  std::string others;
  for (const int other : fabric::SetBits{kernel != nullptr ? kernel->host.*way : 0})
    others += fmt::format("{}{}", others.empty() ? "" : ", ", other);
  fail(bad_call, {}, "color {} is not among the MEMCPY{}_ colors of {}: {}", color,
       is_in ? "H2D" : "D2H", name_pes(lacking),
       others.empty() ? "there are none" : "those are " + others);
}

void read_transfer(const Json& head, const Image& image, HostCall& call) {
  const Rect rect = read_rectangle(head, image);
  call.stride = {head.at("stride").at(0).get<int>(), head.at("stride").at(1).get<int>()};
  call.count = head.at("count").get<int>();
  if (call.stride.x < 1 || call.stride.y < 1 || call.count < 0)
    fail(bad_call, {}, "a stride must be at least 1, and a count at least 0");
  call.first = {rect.x, rect.y};
  call.columns = static_cast<int>(fabric::divide_up(rect.width, call.stride.x));
  call.rows = static_cast<int>(fabric::divide_up(rect.height, call.stride.y));
  call.is_copy() ? read_variable(head, image, call) : read_color(head, image, call);
  if (call.brings_words()) return;
  call.rows_share = head.at("rows_share").get<bool>();
  call.columns_share = head.at("columns_share").get<bool>();
  if (std::ssize(call.words) != call.elements())
    fail(bad_call, {}, "it needs {}, not {}", counted(call.elements(), "word"), call.words.size());
}

void read_launch(const Json& head, const Image& image, HostCall& call) {
  call.name = head.at("name").get<std::string>();
  call.columns = image.kind_of.width;
  call.rows = image.kind_of.height;
  for (const Kernel& kernel : image.kernels) {
    const Export* function = kernel.host.find(call.name);
    if (function == nullptr) continue;
    if (function->kind != Export::Kind::function || kernel.host.task < 0)
      fail(bad_call, {}, "{} is no function that the host can launch", backquoted(call.name));
    if (function->parameters.size() != call.words.size()) {
      fail(bad_call, {}, "{} takes {}, not {}", backquoted(call.name),
           counted(std::ssize(function->parameters), "argument"), call.words.size());
    }
  }
}

const Symbol& find_global(const Image& image, Coord pe, const std::string& name) {
  const Kernel* kernel = image.kernel_at(pe);
  if (kernel == nullptr) fail(bad_call, {}, "PE {} has no code", to_string(pe));
  const auto found = std::ranges::find(kernel->symbols, name, &Symbol::name);
  if (found != kernel->symbols.end()) return *found;
  std::vector<std::string> names;
  for (const Symbol& symbol : kernel->symbols) names.push_back(symbol.name);
  fail(bad_call, {}, "PE {} of the program has no variable {}{}", to_string(pe), backquoted(name),
       did_you_mean(name, names));
}

}  // namespace

Json exports_json(const Image& image) {
  std::map<std::string_view, const Export*> all;
  for (const Kernel& kernel : image.kernels) {
    for (const Export& named : kernel.host.exports) all.emplace(named.name, &named);
  }
  return output::list_of(all, [](const auto& entry) {
    Json json{{"name", entry.first}};
    const Export& named = *entry.second;
    if (named.kind == Export::Kind::function) {
      json["parameters"] =
          output::list_of(named.parameters, [](Type type) { return traits_of(type).name; });
      json["parameter_bits"] = named.parameter_bits;
    } else {
      json["element_bits"] = named.element_bits;
    }
    return json;
  });
}

HostCall read_call(const Envelope& request, const Image& image, std::size_t earlier) {
  const Json& head = request.head;
  HostCall call{.kind = kinds_by_name.at(head.at("kind").get<std::string>()),
                .label = head.at("label").get<std::string>()};
  call.words.resize(request.body.size() / sizeof(std::uint32_t));
  std::copy_n(request.body.data(), call.words.size() * sizeof(std::uint32_t),
              reinterpret_cast<char*>(call.words.data()));
  if (call.kind == Kind::launch) {
    read_launch(head, image, call);
  } else if (call.is_copy() || call.is_stream()) {
    read_transfer(head, image, call);
  } else if (head.contains("awaited")) {
    call.awaited = head.at("awaited").get<std::size_t>();
    if (call.awaited >= earlier) fail(bad_call, {}, "that task is not one of this run's");
  }
  return call;
}

std::vector<engine::Slice> read_slices(const Json& request, const Image& image) {
  const Rect rect = read_rectangle(request, image);
  std::vector<engine::Slice> slices;
  for (int y = rect.y; y < rect.y + rect.height; ++y) {
    for (int x = rect.x; x < rect.x + rect.width; ++x) {
      if (request.contains("symbol")) {
        const Symbol& symbol = find_global(image, {x, y}, request.at("symbol").get<std::string>());
        slices.push_back({{x, y}, symbol.address, symbol.words()});
      } else if (const Kernel* kernel = image.kernel_at({x, y})) {
        slices.push_back({{x, y}, 0, static_cast<std::int32_t>(kernel->memory.size())});
      }
    }
  }
  return slices;
}

}  // namespace weft::sdk
