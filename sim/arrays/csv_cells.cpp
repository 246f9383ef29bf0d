#include "arrays/csv_cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "arrays/number_text.hpp"
#include "base/csv.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"

namespace weft {
namespace {

constexpr auto npos = std::string_view::npos;

/// What spreadsheets and data frames write where a number is missing.
bool marks_missing(std::string_view text) {
  constexpr std::array<std::string_view, 16> marks{
      "na",     "n/a",  "<na>", "null",  "none",   "missing", "?",   "#n/a",
      "#div/0", "#ref", "#num", "#null", "#value", "#name",   "#nv", R"("")"};
  constexpr std::size_t longer_than_any = 8;
  text = text.substr(0, longer_than_any);
  if (text.starts_with("#N/A") || text.starts_with("#NV ")) return true;  // Also before a blank.
  if (text.size() > 1) text = text.substr(0, text.find_first_of("!?,;|\t"));
  return std::find(marks.begin(), marks.end(), lower_case(text)) != marks.end();
}

std::string_view without_comment(std::string_view line) {
  if (trim(line).starts_with('%') || trim(line).starts_with("//")) return {};
  line = line.substr(0, std::min(line.find(" //"), line.find("\t//")));
  const std::size_t hash = line.find('#');
  if (hash == npos || marks_missing(line.substr(hash))) return line;
  const bool starts_word = hash == 0 || line[hash - 1] == ' ' || line[hash - 1] == '\t';
  return starts_word ? line.substr(0, hash) : line;
}

std::vector<std::string_view> content_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const auto content = without_comment(line); !trim(content).empty())
      lines.push_back(content);
  }
  return lines;
}

/// The splitter knows only `"` and the ASCII blanks. So it is given a copy of the line with one
/// such byte for each character, and the cells are cut from the line itself where it says.
CsvRow split_line(std::string_view line, char separator) {
  if (line == R"("")") return {line};  // A missing value in a single column, not a blank line.
  std::string plain(line);
  std::vector<std::uint32_t> offsets(line.size() + 1, line.size());
  std::size_t count = 0;
  bool in_double_quotes = false;
  for (std::uint32_t at = 0; at < line.size(); ++at) {
    offsets[count] = at;
    char& byte = plain[count++] = line[at];
    if (byte == separator || (byte > '\'' && byte <= '~')) continue;
    const CodePoint next = decode_utf8(line, at);
    at += next.length - 1;
    in_double_quotes = in_double_quotes != is_double_quote(next.value);
    if (is_double_quote(next.value) || (!in_double_quotes && is_single_quote(next.value)))
      byte = '"';
    if (is_space(next.value)) byte = ' ';
  }
  plain.resize(count);
  CsvRow row;
  for_each_csv_field(plain, separator, [&](auto /*text*/, std::string_view field, bool /*last*/) {
    if (separator == ' ' && field.empty()) return;
    if (field.find('"') != npos) field = trim(field);
    if (field.size() > 1 && field.front() == '"' && field.back() == '"') {
      field = field.substr(1, field.size() - 2);
    }
    const std::uint32_t* start = &offsets[field.data() - plain.data()];
    row.push_back(trim(line.substr(*start, start[field.size()] - *start)));
  });
  while (!row.empty() && row.back().empty()) row.pop_back();
  return row;
}

bool holds_only_numbers(std::string_view line) {
  bool any = false;
  while (!line.empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(",;|\t \"'"));
    line.remove_prefix(std::min(word.size() + 1, line.size()));
    if (is_label(trim(word))) return false;
    any = any || !word.empty();
  }
  return any;
}

/// What stands between the numbers of a line, outside quotes: any of ";|\t ,". Blanks beside a
/// separator are only padding.
std::string separators_in(std::string_view line) {
  std::string found;
  std::string gap;
  bool in_quotes = false;
  for (line = trim(line); !line.empty(); line.remove_prefix(decode_utf8(line).length)) {
    while (gap.empty() && line.size() > 1 && line[0] >= '-' && line[0] <= '9')
      line.remove_prefix(1);  // For speed.
    const char32_t character = decode_utf8(line).value;
    if (!in_quotes && (is_space(character) || std::string_view(",;|").find(line[0]) != npos)) {
      gap += is_space(character) && character != '\t' ? ' ' : line[0];
      continue;
    }
    if (is_double_quote(character) || is_single_quote(character)) in_quotes = !in_quotes;
    if (gap.empty()) continue;
    for (const char separator : std::string_view(";|,\t ")) {
      if (gap.find(separator) == npos) continue;
      if (found.find(separator) == npos) found += separator;
      break;
    }
    gap.clear();
  }
  return found;
}

/// Whether a line could be one number with a decimal comma, and not two whole numbers: "0,05".
bool needs_decimal_comma(std::string_view line) {
  const CsvRow parts = split_line(line, ',');
  return parts.size() == 2 && parse_local_number(trim(line)) &&
         (parts[0] == "-0" || (parts[1].size() > 1 && parts[1].front() == '0' &&
                               (parts[0].size() == 1 || !parts[0].starts_with('0'))));
}

char choose_separator(const std::vector<std::string_view>& lines) {
  if (lines.empty()) return ',';
  if (lines[0].size() == 5 && lines[0].starts_with("sep="))
    return lines[0].back();  // Excel's hint.

  std::vector<std::string_view> numeric;
  std::copy_if(lines.begin(), lines.end(), std::back_inserter(numeric), holds_only_numbers);
  if (numeric.empty()) numeric = {lines.back()};
  std::string found;
  for (const std::string_view line : numeric) found += separators_in(line);
  const auto has = [&](char separator) { return found.find(separator) != npos; };

  // A comma comes last, since beside any other separator it is a decimal mark.
  if (has(';')) return ';';
  if (has('|')) return '|';
  if (has('\t') && (!has(' ') || has(','))) return '\t';
  if (has(' ')) return ' ';
  if (found.empty()) return numeric[0].find(';') != npos ? ';' : ',';
  const auto is_one_number = [](std::string_view line) {
    return line.find('.') == npos && parse_local_number(trim(line));
  };
  const bool one_column = std::ranges::all_of(numeric, is_one_number) &&
                          std::ranges::any_of(numeric, needs_decimal_comma);
  return one_column ? ';' : ',';
}

}  // namespace

bool is_label(std::string_view cell) {
  if (cell.starts_with("---")) return true;  // The rule under a header.
  const char32_t first = decode_utf8(cell).value;
  const bool is_digit = (first >= '0' && first <= '9') || (first >= U'０' && first <= U'９');
  const bool starts_as_number = is_digit || first == '.' || first == '+' || is_minus(first);
  return !cell.empty() && !starts_as_number && !parse_number(cell) && !marks_missing(cell);
}

CsvCells split_cells(std::string_view text) {
  const std::vector<std::string_view> lines = content_lines(text);
  CsvCells cells{.separator = choose_separator(lines)};
  for (const std::string_view line : lines) {
    CsvRow row = split_line(line, cells.separator);
    if (!row.empty()) cells.rows.push_back(std::move(row));
  }
  return cells;
}

}  // namespace weft
