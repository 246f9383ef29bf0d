#include "viewer/replay/replay.hpp"

#include <fmt/format.h>

#include "output/text.hpp"

namespace weft::replay {

// embed.cmake defines these.
extern const std::string_view replay_style;
extern const std::string_view replay_markup;
extern const std::string_view replay_script;

namespace {

constexpr std::string_view frame = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'; connect-src 'self'; worker-src 'self'">
<link rel="icon" href="data:,">
<title>{}</title>
<style>{}{}</style>
</head>
<body>
{}{}
<script type="application/json" id="data">{}</script>
<script>{}</script>
<script>"use strict";
{}{}
{}(JSON.parse(byId("data").textContent));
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

std::string replay_page(std::string_view title, std::string_view data, const PageParts& more) {
  return fmt::format(frame, output::escape_markup(title), replay_style, more.style, more.markup,
                     replay_markup, inert(data), more.libraries, replay_script, more.script,
                     more.start);
}

}  // namespace weft::replay
