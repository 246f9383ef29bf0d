#include "viewer/page.hpp"

#include <fmt/format.h>

#include "report/text.hpp"
#include "viewer/assets.hpp"

namespace weft::viewer {
namespace {

constexpr std::string_view frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
{markup}
<script type="application/json" id="data">{data}</script>
<script>{libraries}</script>
<script>"use strict";
{script}
{start}(JSON.parse(byId("data").textContent));
</script>
</body>
</html>
)";

/// With no `<` in it, nothing in the JSON can end the element that holds it.
std::string inert(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (const char byte : json) byte == '<' ? text += "\\u003c" : text += byte;
  return text;
}

}  // namespace

std::string run_data(const report::Report& report, const std::optional<std::string>& recording) {
  return fmt::format(R"({{"report":{},"recording":{}}})", report.json_text(),
                     recording.value_or("null"));
}

std::string replay_page(std::string_view title, std::string_view run_data) {
  return fmt::format(frame, fmt::arg("title", report::escape_markup(title)),
                     fmt::arg("style", assets::replay_style),
                     fmt::arg("markup", assets::replay_markup), fmt::arg("data", inert(run_data)),
                     fmt::arg("libraries", ""), fmt::arg("script", assets::replay_script),
                     fmt::arg("start", "startReplay"));
}

std::string playground_page(std::string_view library) {
  if (assets::codemirror_script.empty()) {
    fail(Code{"cannot-serve"}, {},
         "this Weft was built without its editor; install libjs-codemirror and build it again");
  }
  using namespace assets;
  return fmt::format(
      frame, fmt::arg("title", "Weft playground"),
      fmt::arg("style", fmt::format("{}{}{}", codemirror_style, replay_style, editor_style)),
      fmt::arg("markup", fmt::format("{}{}", editor_markup, replay_markup)),
      fmt::arg("data", inert(library)), fmt::arg("libraries", codemirror_script),
      fmt::arg("script", fmt::format("{}{}", replay_script, editor_script)),
      fmt::arg("start", "startPlayground"));
}

}  // namespace weft::viewer
