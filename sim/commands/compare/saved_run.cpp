#include "commands/compare/saved_run.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/input.hpp"
#include "commands/shared/run_report.hpp"

namespace weft::commands {
namespace {

/// Leaves room to add a few without overflow.
constexpr double greatest_count = 0x1p59;

[[noreturn]] void refuse_report(const std::string& file, std::string_view why,
                                const Span& span = {}) {
  throw Error(
      error(Code{"bad-report"}, span, "`{}` is not the report of a run: {}", file, why)
          .with_note("`weft solve`, `weft run` and `weft collective` write one with --json FILE"));
}

Json parse(const Source& source) {
  try {
    return Json::parse(source->text);
  } catch (const Json::parse_error& problem) {
    const bool ends_early = problem.byte > source->text.size();
    if (ends_early) refuse_report(source->name, "it ends before its JSON does");
    refuse_report(
        source->name, "this is not JSON",
        {source, static_cast<std::uint32_t>(std::max<std::size_t>(problem.byte, 1) - 1), 1});
  } catch (const Json::out_of_range&) {
    refuse_report(source->name, "a number in it is too large");
  }
}

/// A value, and the way to it for messages.
struct Field {
  const std::string& file;
  const Json& value;
  std::string path;

  bool has(const std::string& key) const { return value.contains(key); }

  Field operator[](const std::string& key) const {
    const std::string inner = path.empty() ? key : path + '.' + key;
    if (!has(key)) refuse_report(file, fmt::format("it has no `{}`", inner));
    return {file, value[key], inner};
  }

  void expect(bool holds, std::string_view what) const {
    if (!holds) refuse_report(file, fmt::format("its `{}` is not {}", path, what));
  }

  std::int64_t count() const {
    const double number = value.is_number() ? value.get<double>() : -1;
    expect(number >= 0 && number <= greatest_count && number == std::round(number), "a count");
    return value.get<std::int64_t>();
  }

  std::string text() const {
    expect(value.is_string(), "a string");
    return value.get<std::string>();
  }

  template <class Item>
  std::vector<Item> list(Item (*read)(const Field&)) const {
    expect(value.is_array(), "a list");
    std::vector<Item> items;
    for (const Json& item : value) {
      items.push_back(read({file, item, fmt::format("{}[{}]", path, items.size())}));
    }
    return items;
  }
};

void check_format(const Field& report) {
  const std::int64_t format = report["format"].count();
  report["format"].expect(format >= 1, "1 or more");
  if (format <= json_format) return;
  fail(Code{"bad-report"}, {}, "`{}` needs a later Weft: its format is {}, and this one reads {}",
       report.file, format, json_format);
}

std::string read_text(const Field& field) { return field.text(); }

SavedRun::Phase read_phase(const Field& phase) {
  return {phase["name"].text(), phase["count"].count(), phase["total"]["max"].count()};
}

SavedRun::Line read_line(const Field& field) {
  SavedRun::Line line{field["file"].text(), field["line"].count(), field["text"].text(),
                      field["running"].count()};
  for (const char* cause : {"wavelet", "room", "fifo", "join", "pipeline"}) {
    line.waiting += field[cause].count();
  }
  return line;
}

}  // namespace

SavedRun read_saved_run(const std::filesystem::path& path) {
  SavedRun run{.name = path.string()};
  const Json document = parse(decode_text(run.name, read_file(path, max_report_bytes)));
  const Field report{run.name, document, ""};
  check_format(report);
  run.version = report["version"].text();
  run.status = report["status"].text();
  if (run.status == "invalid") refuse_report(run.name, "its input was refused, so nothing ran");
  if (report.has("sweep")) refuse_report(run.name, "it is that of a sweep");
  run.cycles = report["cycles"].count();
  run.wavelet_hops = report["wavelet_hops"].count();
  run.pes = report["pes"].count();
  run.machine = machine_text(
      {.machine = report["machine"].text(), .tunings = report["tunings"].list(read_text)});
  run.phases = report["phases"].list(read_phase);
  if (report.has("profile")) run.lines = report["profile"]["lines"].list(read_line);
  return run;
}

}  // namespace weft::commands
