#include "output/json.hpp"

#include <fmt/core.h>

#include "base/text/unicode.hpp"

namespace weft::output {
namespace {

/// JSON itself escapes only the commands below a space. The others can stand only in its strings.
std::string json_text(const Json& json, int indent) {
  const std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  std::string safe;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<unsigned char>(text[at]) <= '~') continue;
    const CodePoint character = decode_utf8(text, at);
    if (!is_command(character.value)) continue;
    safe.append(text, copied, at - copied);
    safe += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character.value));
    copied = at + character.length;
  }
  return safe.append(text, copied);
}

}  // namespace

std::string indented_text(const Json& json) { return json_text(json, 2) + '\n'; }

std::string compact_text(const Json& json) { return json_text(json, -1); }

}  // namespace weft::output
