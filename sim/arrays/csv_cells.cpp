#include "arrays/csv_cells.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "arrays/number_text.hpp"
#include "base/text/csv.hpp"
#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"

namespace weft {
namespace {

constexpr auto npos = std::string_view::npos;

constexpr std::string_view word_ends = ",;|\t \"'";

/// "#####": a number too wide for its column, or a rule among comments.
bool is_hashes(std::string_view text) {
  return text.size() >= 3 && text.find_first_not_of('#') == npos;
}

/// A `#` and then a word with no small letter, in any script. Not a setting, such as "#NX=12".
bool is_hashed_capitals(std::string_view text) {
  const char32_t first = decode_utf8(text, 1).value;
  if (!text.starts_with('#') || !(is_letter(first) || first == U'¡' || first == U'¿')) return false;
  if (text.find_first_of("=:") != npos) return false;
  for (; !text.empty(); text.remove_prefix(decode_utf8(text).length)) {
    if (is_lower_case(decode_utf8(text).value)) return false;
  }
  return true;
}

/// What a spreadsheet shows for a formula that failed. The words differ by language, but their
/// forms hardly do: "#DIV/0!", "#¿NOMBRE?", "#Н/Д", and LibreOffice's "Err:502" or "Fehler:502".
bool is_error_value(std::string_view text) {
  constexpr std::array<std::string_view, 6> unmarked{
      "#NV", "#YOK", "#HIÁNYZIK", "#NEDOSTUPNÝ", "#NENÍ_K_DISPOZICI", "#GETTING_DATA"};
  if (is_hashes(text) || text.starts_with("#N/A")) return true;
  if (is_hashed_capitals(text)) {
    const bool is_initials = count_characters(text) == 4 && text.find('/') != npos;
    return text.ends_with('!') || text.ends_with('?') || text.ends_with("/0") || is_initials ||
           std::ranges::count(unmarked, text) > 0;
  }
  const std::size_t colon = text.find(":5");
  return colon != npos && colon + 4 == text.size() && is_digits(text.substr(colon + 1)) &&
         is_letter(decode_utf8(text).value) && text.find(' ') >= colon - 1;
}

/// What spreadsheets and data frames write where a number is missing.
bool marks_missing(std::string_view text) {
  constexpr std::array<std::string_view, 15> marks{
      "na",      "n/a",   "<na>",  "null",   "none",    "missing", "?",    "#n/a",
      "#div/0!", "#ref!", "#num!", "#null!", "#value!", "#name?",  R"("")"};
  return is_error_value(text) || std::ranges::count(marks, lower_case(text)) > 0;
}

/// Whether each word is a number or stands for one.
bool could_be_cells(std::string_view text) {
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(word_ends));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!word.empty() && !parse_local_number(word) && !marks_missing(word)) return false;
  }
  return true;
}

/// Whether the rest of a line, from a `#`, starts with an error value and not with a comment.
bool starts_with_error_value(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(word_ends));
  rest.remove_prefix(word.size());
  std::string_view next = rest.substr(std::min(rest.find_first_not_of(word_ends), rest.size()));
  next = next.substr(0, next.find_first_of(word_ends));
  if (is_hashes(word) && rest.starts_with(' ')) return could_be_cells(rest);  // Or a heading.
  if (marks_missing(word))
    return word == "#N/A" || !rest.starts_with(' ') || !is_label(next) || next == "#";
  if (!is_hashed_capitals(word)) return false;
  if (next == "!" || next == "?") return true;  // As French is spaced.
  return word.size() > 3 && !rest.starts_with(' ') && parse_local_number(next);
}

std::string_view without_comment(std::string_view line) {
  if (trim(line).starts_with('%') || trim(line).starts_with("//")) return {};
  line = line.substr(0, std::min(line.find(" //"), line.find("\t//")));
  const std::size_t hash = line.find('#');
  if (hash == npos || starts_with_error_value(line.substr(hash))) return line;
  const bool starts_word = hash == 0 || line[hash - 1] == ' ' || line[hash - 1] == '\t';
  return starts_word ? line.substr(0, hash) : line;
}

/// Less the comments, and each line of `#` that is a rule above or below one.
std::vector<std::string_view> content_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  bool after_comment = false;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (trim(line).empty()) continue;
    const std::string_view content = without_comment(line);
    const bool is_comment = trim(content).empty();
    if (is_comment && !after_comment && !lines.empty() && is_hashes(trim(lines.back())))
      lines.pop_back();
    if (!is_comment && !(after_comment && is_hashes(trim(line)))) lines.push_back(content);
    after_comment = is_comment;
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
    const std::string_view word = line.substr(0, line.find_first_of(word_ends));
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
  // A line of `#` alone can be a row only of a single column.
  if (std::ranges::any_of(cells.rows,
                          [](const CsvRow& row) { return row.size() > 1 && !is_label(row[1]); }))
    std::erase_if(cells.rows,
                  [](const CsvRow& row) { return row.size() == 1 && is_hashes(row[0]); });
  return cells;
}

}  // namespace weft
