#include "commands/report.hpp"

#include <fmt/core.h>

namespace weft::commands {
namespace {

/// Where there is no place, the file is empty and the numbers are 0.
Json with_place(Json json, const Span& span) {
  json["file"] = span ? span.file->name : "";
  json["line"] = span ? span.line() : 0;
  json["column"] = span ? span.column() : 0;
  return json;
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  Json json = with_place(Json{{"severity", to_string(diagnostic.severity)},
                              {"code", diagnostic.code},
                              {"message", diagnostic.message}},
                         diagnostic.span);
  json["notes"] = list_of(diagnostic.notes, [](const Note& remark) {
    return with_place(Json{{"message", remark.message}}, remark.span);
  });
  return json;
}

}  // namespace

std::string Report::json_text() const {
  Json whole = json;
  whole["diagnostics"] = list_of(diagnostics, diagnostic_json);
  return indented_text(whole);
}

Json json_heading(std::string_view status) {
  return Json{{"format", json_format}, {"version", version()}, {"status", status}};
}

Report invalid_report(std::vector<Diagnostic> diagnostics) {
  return {.json = json_heading("invalid"), .diagnostics = std::move(diagnostics)};
}

Diagnostic out_of_memory() {
  return error(Code{"host-memory"}, {}, "this computer has run out of memory");
}

Figure phase_figure(std::string_view name) {
  const bool last = name.ends_with(".last");
  const std::string_view phase =
      name.substr(name.starts_with(phase_prefix) ? phase_prefix.size() : 0);
  return {.name = std::string(name),
          .title = fmt::format("{} of {} (cycles)", last ? "Last pass" : "All passes",
                               phase.substr(0, phase.rfind('.'))),
          .kind = last ? Figure::Kind::headline : Figure::Kind::detail};
}

}  // namespace weft::commands
