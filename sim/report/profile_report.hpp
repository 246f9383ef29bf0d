// A run's profile and critical path, as text and as JSON.
#pragma once

#include <string>
#include <string_view>

#include "analysis/critical_path/critical_path.hpp"
#include "analysis/profile/profile.hpp"
#include "report/json.hpp"

namespace weft::report {

/// As JSON spells it.
std::string_view to_string(Activity activity);
/// A line of source, cut to fit in a table.
std::string shortened(std::string_view source);
/// "12.5%"
std::string percent(std::int64_t part, std::int64_t whole);

std::string profile_text(const analysis::Profile& profile);
Json profile_json(const analysis::Profile& profile);

std::string critical_path_text(const analysis::CriticalPath& path);
Json critical_path_json(const analysis::CriticalPath& path);

}  // namespace weft::report
