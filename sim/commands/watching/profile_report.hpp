// A run's profile and critical path, as text and as JSON.
#pragma once

#include <string>
#include <string_view>

#include "analysis/critical_path/critical_path.hpp"
#include "analysis/profile/profile.hpp"
#include "commands/report.hpp"

namespace weft::commands {

/// As JSON spells it.
std::string_view to_string(Activity activity);

std::string profile_text(const analysis::Profile& profile);
Json profile_json(const analysis::Profile& profile);

std::string critical_path_text(const analysis::CriticalPath& path);
Json critical_path_json(const analysis::CriticalPath& path);

}  // namespace weft::commands
