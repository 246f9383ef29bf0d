// The files of page/, which embed.cmake defines at build time.
#pragma once

#include <string_view>

namespace weft::viewer::assets {

extern const std::string_view replay_style;
extern const std::string_view replay_markup;
extern const std::string_view replay_script;

extern const std::string_view editor_style;
extern const std::string_view editor_markup;
extern const std::string_view editor_script;

/// Both are empty if it was not installed.
extern const std::string_view codemirror_style;
extern const std::string_view codemirror_script;

}  // namespace weft::viewer::assets
