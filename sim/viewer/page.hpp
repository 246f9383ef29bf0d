// The two pages, each one self-contained text. Their parts are the files in page/.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "report/report.hpp"

namespace weft::viewer {

/// What a page shows, as JSON. There is no recording of a program that could not run.
std::string run_data(const report::Report& report, const std::optional<std::string>& recording);

std::string replay_page(std::string_view title, std::string_view run_data);

/// `library` is Playground::library_json(). Throws Error if Weft was built without CodeMirror.
std::string playground_page(std::string_view library);

}  // namespace weft::viewer
