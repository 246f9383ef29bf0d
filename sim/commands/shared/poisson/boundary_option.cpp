#include "commands/shared/poisson/boundary_option.hpp"

#include <algorithm>
#include <cmath>

#include "arrays/array_files.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"
#include "commands/shared/poisson/poisson_options.hpp"

namespace weft::commands {
namespace {

using host::Side;
using host::side_names;

constexpr std::string_view boundary_forms = "a number, a file, or sides as in left=1,top=0.5";

Side side_named(std::string_view name) {
  const auto found = std::ranges::find(side_names, lower_case(name));
  if (found != side_names.end()) return static_cast<Side>(found - side_names.begin());
  const std::vector<std::string> names(side_names.begin(), side_names.end());
  throw Error(
      error(Code{"bad-option"}, {}, "--boundary has no side {}{}", backquoted(name),
            did_you_mean(name, names))
          .with_note("the sides are left, right, bottom and top, and in 3-D front and back"));
}

SideNumbers parse_sides(const std::string& text) {
  SideNumbers sides;
  for (const std::string& item : split(text, ",")) {
    const std::vector<std::string> words = split(item, "=");
    const auto number = words.size() == 2 ? parse_number_array(words[1]) : std::nullopt;
    if (!number) fail_value(boundary_option.name, text, boundary_forms);
    if (sides.emplace(side_named(words[0]), *number).second) continue;
    fail(Code{"bad-option"}, {}, "--boundary gives the side {} twice", backquoted(words[0]));
  }
  return sides;
}

/// In the field's precision, with the warnings and errors of any other input.
Array usable_values(const Array& values, host::Precision precision, std::string_view name,
                    DataReader& reader) {
  Array converted = convert(values, element_type_of(precision), name, reader.notes);
  for (std::size_t at = 0; at < converted.size(); ++at) {
    if (std::isfinite(converted.at(at))) continue;
    fail(Code{"array-value"}, {}, "{} holds {}, but the values of a boundary must be finite", name,
         element_text(converted, at));
  }
  return converted;
}

Shape with_border(Shape shape, int width) {
  for (std::size_t& length : shape) length += 2 * width;
  return shape;
}

void fit_border(const Shape& shape, const std::string& name, std::optional<host::Size>& size) {
  const bool has_inside = (shape.size() == 2 || shape.size() == 3) && std::ranges::min(shape) > 2;
  if (!size && has_inside) size = size_of_field(with_border(shape, -1));
  if (size && shape == with_border(shape_of_field(*size), 1)) return;
  const std::string wanted =
      size ? fmt::format("the boundary of a field of {} needs {}", to_string(*size),
                         shape_text(with_border(shape_of_field(*size), 1)))
           : "a boundary has at least 3 rows and 3 columns, and in 3-D 3 planes";
  throw Error(
      error(Code{"wrong-shape"}, {}, "{} has shape {}, but {}", name, shape_text(shape), wanted)
          .with_note(
              "a boundary is the field with a border one point wide; its inside is ignored"));
}

/// Where the neighbours beyond a side lie in the field with its border.
std::vector<std::int64_t> border_places(Side side, const host::Size& size) {
  const std::int64_t row = size.columns + 2;
  const std::int64_t plane = size.planes ? row * (size.rows + 2) : 0;
  const std::array<std::int64_t, side_names.size()> outward{-plane, plane, -row, row, -1, 1};
  std::vector<std::int64_t> places = cells_along(side, size);
  for (std::int64_t& place : places) {
    const std::int64_t line = place / size.columns;
    place = (line / size.rows + 1) * plane + (line % size.rows + 1) * row + place % size.columns +
            1 + outward.at(static_cast<std::size_t>(side));
  }
  return places;
}

host::Boundary border_of(const Array& whole, const std::string& name, host::Precision precision,
                         const host::Size& size, DataReader& reader) {
  // The inside and the corners are cleared first, so that nothing in them draws a message.
  Array border{whole.type, whole.shape, std::string(whole.bytes.size(), '\0'), whole.from_text};
  const std::size_t width = size_of(whole.type);
  std::array<std::vector<std::int64_t>, side_names.size()> places;
  for (std::size_t side = 0; side < places.size(); ++side) {
    places[side] = border_places(static_cast<Side>(side), size);
    for (const std::int64_t at : places[side]) {
      whole.bytes.copy(&border.bytes[at * width], width, at * width);
    }
  }
  border = usable_values(border, precision, name, reader);
  host::Boundary boundary;
  for (std::size_t side = 0; side < places.size(); ++side) {
    for (const std::int64_t at : places[side]) boundary[side].push_back(border.at(at));
  }
  return boundary;
}

}  // namespace

BoundaryData read_boundary(const Arguments& arguments) {
  const std::string text = arguments.text(boundary_option.name).value_or("");
  std::error_code problem;
  if (text.find('=') != std::string::npos && !std::filesystem::exists(text, problem)) {
    return parse_sides(text);
  }
  const std::optional<Data> data = arguments.data(boundary_option.name);
  return data ? BoundaryData{*data} : BoundaryData{};
}

host::Boundary load_boundary(const BoundaryData& given, host::Precision precision,
                             std::optional<host::Size>& size, DataReader& reader) {
  constexpr std::string_view role = "the boundary";
  const auto has_side = [&](Side side) { return side > Side::back || (size && size->planes); };
  host::Boundary boundary;
  if (const auto* sides = std::get_if<SideNumbers>(&given)) {
    for (const auto& [side, number] : *sides) {
      const auto at = static_cast<std::size_t>(side);
      if (!has_side(side)) {
        fail(Code{"bad-option"}, {}, "--boundary gives the {}, which only a 3-D field has",
             side_names.at(at));
      }
      boundary.at(at) = {usable_values(number, precision, role, reader).at(0)};
    }
    return boundary;
  }
  const Array values = reader.load(std::get<Data>(given));
  const std::string name = name_of(std::get<Data>(given), role);
  if (!values.shape.empty()) {
    fit_border(values.shape, name, size);
    return border_of(values, name, precision, *size, reader);
  }
  const double number = usable_values(values, precision, name, reader).at(0);
  for (std::size_t side = 0; side < boundary.size(); ++side) {
    if (has_side(static_cast<Side>(side))) boundary[side] = {number};
  }
  return boundary;
}

}  // namespace weft::commands
