#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "api/internal.hpp"
#include "commands/run/experiment.hpp"
#include "sources/sources.hpp"
#include "sources/toml_source.hpp"

namespace weft::commands {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// A key and its value. A dotted key, quoted or not, is one entry.
struct Entry {
  std::string name;
  Span span;
  const toml::node* value = nullptr;
};

/// Whether a table says more about one symbol by some of these keys, as `{ field = "u.npy" }` does,
/// rather than hold several symbols. One of those may be called `field`, so outside braces it takes
/// two such keys and no other.
bool holds_details(const toml::table& table, const Names& keys) {
  const auto details = static_cast<std::size_t>(
      std::ranges::count_if(keys, [&](const std::string& key) { return table.contains(key); }));
  if (table.is_inline()) return details > 0 || table.empty();
  return details == table.size() && details > 1 &&
         table.contains("field") != table.contains("value");
}

const Names input_details{"field"};
const Names output_details{"field", "block_columns", "block_rows"};
const Names expectation_details{"field", "value", "tolerance"};

class Reader {
 public:
  explicit Reader(Source source) : source_(std::move(source)), root_(parse_toml(source_)) {}

  Experiment read() && {
    check_format();
    check_keys(root_, {"format", "layout", "include", "machine", "tunings", "parameters", "strict",
                       "max_cycles", "inputs", "outputs", "streams", "expect", "expect_status",
                       "lenient", "links", "link_cycles"});
    read_program();
    read_run();
    for (const Entry& entry : entries(root_, "inputs", input_details)) read_input(entry);
    for (const Entry& entry : entries(root_, "outputs", output_details)) read_output(entry);
    for (const Entry& entry : entries(root_, "expect", expectation_details)) {
      read_expectation(entry, Kind::symbol);
    }
    if (const toml::node* streams = root_.get("streams")) read_streams(table(*streams));
    read_links();
    return std::move(experiment_);
  }

 private:
  using Kind = Target::Kind;

  Span span(const toml::node& node) const { return span_of(source_, node.source()); }

  [[noreturn]] void expected(const toml::node& node, std::string_view what) const {
    fail(Code{"experiment-value"}, span(node), "expected {}", what);
  }

  template <class T>
  T exactly(const toml::node& node, std::string_view what) const {
    const std::optional<T> value = node.value_exact<T>();
    if (!value) expected(node, what);
    return *value;
  }

  std::int64_t count(const toml::node& node) const {
    const std::optional<std::int64_t> value = node.value<std::int64_t>();  // Also takes 1e6.
    if (!node.is_number() || value.value_or(0) < 1) expected(node, "a whole number above 0");
    return value.value_or(0);
  }

  const toml::table& table(const toml::node& node) const {
    if (!node.is_table()) expected(node, "a table");
    return *node.as_table();
  }

  const toml::array& list(const toml::node& node) const {
    if (!node.is_array()) expected(node, "a list in square brackets");
    return *node.as_array();
  }

  fs::path path(const toml::node& node) const {
    const fs::path file = exactly<std::string>(node, "a file's name in quotes");
    const fs::path beside = fs::path(source_->name).parent_path() / file;
    return source_->name.starts_with(bundled_prefix) ? beside.lexically_normal() : beside;
  }

  const toml::node& required(const toml::table& in, std::string_view key, const Span& where) const {
    if (const toml::node* node = in.get(key)) return *node;
    fail(Code{"experiment-key"}, where, "`{}` is missing", key);
  }

  void check_keys(const toml::table& in, const Names& known) const {
    for (const auto& [key, value] : in) {
      if (std::ranges::count(known, key.str()) > 0) continue;
      throw Error(error(Code{"experiment-key"}, span_of(source_, key.source()),
                        "unknown key `{}`{}", key.str(), did_you_mean(key.str(), known))
                      .with_note(fmt::format("the keys here are {}", fmt::join(known, ", "))));
    }
  }

  void flatten(const toml::table& in, const std::string& prefix, const Names& details,
               std::vector<Entry>& found) const {
    for (const auto& [key, value] : in) {
      const std::string name = prefix + std::string(key.str());
      if (value.is_table() && !holds_details(*value.as_table(), details)) {
        flatten(*value.as_table(), name + ".", details, found);
      } else {
        found.push_back({name, span_of(source_, key.source()), &value});
      }
    }
  }

  /// In the order of the file, since a later input is written over an earlier one.
  std::vector<Entry> entries(const toml::table& in, std::string_view section,
                             const Names& details = {}) const {
    std::vector<Entry> found;
    if (const toml::node* node = in.get(section)) flatten(table(*node), "", details, found);
    std::ranges::stable_sort(found, {}, [](const Entry& entry) { return entry.span.offset; });
    return found;
  }

  /// As it would be typed after the `=` of NAME=VALUE.
  std::string setting(const toml::node& node) const {
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    if (const auto* real = node.as_floating_point()) return fmt::format("{:#}", real->get());
    if (const auto* truth = node.as_boolean()) return truth->get() ? "1" : "0";
    if (!node.is_array()) return exactly<std::string>(node, "a number or a name");
    Names items;
    for (const toml::node& item : list(node)) items.push_back(setting(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  void collect(const toml::node& node, std::span<const std::size_t> shape,
               std::vector<const toml::node*>& numbers) const {
    if (shape.empty()) {
      if (!node.is_number()) expected(node, "a number, a list of numbers or a file's name");
      return numbers.push_back(&node);
    }
    if (list(node).size() != shape[0]) expected(node, fmt::format("{} items here too", shape[0]));
    for (const toml::node& item : list(node)) collect(item, shape.subspan(1), numbers);
  }

  /// A number, or lists of them. It is of integers only if all of them are written so.
  Array typed_array(const toml::node& node) const {
    Shape shape;
    for (const toml::node* first = &node; first != nullptr && first->is_array();
         first = first->as_array()->get(0)) {
      shape.push_back(first->as_array()->size());
    }
    std::vector<const toml::node*> numbers;
    collect(node, shape, numbers);
    std::vector<std::int64_t> integers;
    std::vector<double> reals;
    for (const toml::node* number : numbers) {
      if (const auto* whole = number->as_integer()) integers.push_back(whole->get());
      reals.push_back(number->is_integer() ? static_cast<double>(integers.back())
                                           : number->as_floating_point()->get());
    }
    Array array =
        integers.size() == reals.size() ? Array::of(integers, shape) : Array::of(reals, shape);
    array.from_text = true;
    return array;
  }

  Data data(const toml::node& node) const {
    return node.is_string() ? Data(path(node)) : Data(typed_array(node));
  }

  void check_format() const {
    const toml::node* format = root_.get("format");
    if (format == nullptr) {
      fail(Code{"experiment-format"}, {source_}, "an experiment file starts with `format = {}`",
           experiment_format);
    }
    if (format->value_exact<std::int64_t>() != experiment_format) {
      fail(Code{"experiment-format"}, span(*format), "this version of Weft reads format {}",
           experiment_format);
    }
  }

  void read_program() {
    const toml::node& layout = required(root_, "layout", {source_});
    experiment_.layout = exactly<std::string>(layout, "a file's name in quotes");
    experiment_.layout_span = span(layout);

    CompileOptions& options = experiment_.settings.compile;
    if (const toml::node* machine = root_.get("machine")) {
      const fs::path name = exactly<std::string>(*machine, "a machine's name or file in quotes");
      options.machine = name.has_extension() || name.has_parent_path() ? path(*machine) : name;
    }
    if (const toml::node* include = root_.get("include")) {
      for (const toml::node& folder : list(*include)) options.folders.push_back(path(folder));
    }
    if (const toml::node* lenient = root_.get("lenient")) {
      options.lenient = exactly<bool>(*lenient, "true or false");
    }
    for (const Entry& entry : entries(root_, "parameters")) {
      options.parameters[entry.name] = setting(*entry.value);
    }
    for (const Entry& entry : entries(root_, "tunings")) {
      options.tunings.push_back(entry.name + "=" + setting(*entry.value));
    }
  }

  void read_run() {
    RunOptions& options = experiment_.settings.run;
    if (const toml::node* strict = root_.get("strict")) {
      options.strict = exactly<bool>(*strict, "true or false");
    }
    if (const toml::node* limit = root_.get("max_cycles")) options.max_cycles = count(*limit);
    if (const toml::node* status = root_.get("expect_status")) {
      for (const Status known :
           {Status::finished, Status::deadlock, Status::fault, Status::cycle_limit}) {
        if (status->value<std::string>() == to_string(known)) experiment_.expected_status = known;
      }
      if (!experiment_.expected_status) {
        expected(*status, R"("finished", "deadlock", "fault" or "cycle-limit")");
      }
    }
  }

  void read_input(const Entry& entry) {
    Target target{Kind::symbol, entry.name, entry.span};
    const toml::node* value = entry.value;
    if (const toml::table* details = value->as_table()) {
      check_keys(*details, input_details);
      target.kind = Kind::field;
      value = &required(*details, "field", entry.span);
    }
    experiment_.inputs.push_back({std::move(target), data(*value)});
  }

  /// A bundled example has no folder to write in, so its outputs go to the working one.
  fs::path output_path(const toml::node& node) const {
    return source_->name.starts_with(bundled_prefix) ? path(node).filename() : path(node);
  }

  void read_output(const Entry& entry) {
    Output output{.target = {Kind::symbol, entry.name, entry.span}};
    const toml::node* file = entry.value;
    if (const toml::table* details = file->as_table()) {
      check_keys(*details, output_details);
      output.target.kind = Kind::field;
      output.block.columns = count(required(*details, "block_columns", entry.span));
      output.block.rows = count(required(*details, "block_rows", entry.span));
      file = &required(*details, "field", entry.span);
    }
    output.path = output_path(*file);
    experiment_.outputs.push_back(std::move(output));
  }

  void read_expectation(const Entry& entry, Kind kind) {
    Expectation expectation{.target = {kind, entry.name, entry.span}};
    const toml::node* value = entry.value;
    if (const toml::table* details = value->as_table()) {
      const bool field = kind == Kind::symbol && details->contains("field");
      check_keys(*details, {field ? "field" : "value", "tolerance"});
      if (field) expectation.target.kind = Kind::field;
      value = &required(*details, field ? "field" : "value", entry.span);
      if (const toml::node* tolerance = details->get("tolerance")) {
        expectation.tolerance = tolerance->value_or(-1.0);
        if (!std::isfinite(expectation.tolerance) || expectation.tolerance < 0) {
          expected(*tolerance, "a number, 0 or more");
        }
      }
    }
    expectation.data = data(*value);
    experiment_.expectations.push_back(std::move(expectation));
  }

  void read_streams(const toml::table& streams) {
    check_keys(streams, {"in", "out", "expect"});
    for (const Entry& entry : entries(streams, "in")) {
      experiment_.inputs.push_back({{Kind::stream, entry.name, entry.span}, data(*entry.value)});
    }
    for (const Entry& entry : entries(streams, "out")) {
      experiment_.outputs.push_back(
          {{Kind::stream, entry.name, entry.span}, output_path(*entry.value)});
    }
    for (Entry entry : entries(streams, "expect", expectation_details)) {
      if (entry.name.ends_with(".value")) entry.name.erase(entry.name.rfind('.'));
      read_expectation(entry, Kind::stream);
    }
  }

  void read_links() {
    for (const Entry& entry : entries(root_, "links")) {
      experiment_.links.push_back(
          {{Kind::stream, entry.name, entry.span},
           exactly<std::string>(*entry.value, R"(a port in quotes: "COLOR" or "COLOR@X,Y")")});
    }
    if (const toml::node* cycles = root_.get("link_cycles")) {
      if (count(*cycles) > max_link_cycles)
        expected(*cycles, fmt::format("at most {} cycles", max_link_cycles));
      experiment_.settings.run.link_cycles = static_cast<int>(count(*cycles));
    }
  }

  Source source_;
  toml::table root_;
  Experiment experiment_;
};

}  // namespace

Experiment read_experiment(const Source& source) { return Reader(source).read(); }

}  // namespace weft::commands
