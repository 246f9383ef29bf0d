// --boundary: the values of u outside the field, as a user gives them.
#pragma once

#include <map>
#include <optional>
#include <variant>

#include "commands/command.hpp"
#include "host/boundary.hpp"

namespace weft::commands {

inline constexpr Option boundary_option{
    .name = "--boundary",
    .placeholder = "NUMBER|FILE|SIDE=NUMBER,...",
    .help = "u outside the field: a file has a border of one point; or such as left=1,top=0.5 (0)",
    .file = FileUse::data_input,
    .is_one_value = [](std::string_view text) { return text.find('=') != std::string_view::npos; }};

using SideNumbers = std::map<host::Side, Array>;
/// One number, a field with its border, or a number for some sides. By default no side has one.
using BoundaryData = std::variant<SideNumbers, Data>;

/// Reads no file yet.
BoundaryData read_boundary(const Arguments& arguments);

/// For host::fold_boundary(). A file sets the size if nothing has yet, and must agree with it
/// otherwise. A field that is still without a size is taken to be 2-D. Throws Error.
host::Boundary load_boundary(const BoundaryData& given, host::Precision precision,
                             std::optional<host::Size>& size, DataReader& reader);

}  // namespace weft::commands
