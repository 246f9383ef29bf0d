// Finds the table of numbers in a CSV file. Whatever could be a damaged part of the table is an
// error; only what is plainly not, such as a title, is passed over, and a note says so.
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "arrays/array_files.hpp"
#include "arrays/csv_cells.hpp"
#include "arrays/number_text.hpp"
#include "base/input.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"

namespace weft {
namespace {

bool is_number(std::string_view cell) { return parse_local_number(cell).has_value(); }

std::size_t filled_cells(const CsvRow& row) {
  return row.size() - std::count(row.begin(), row.end(), "");
}

bool all_numbers(const CsvRow& row) {
  return std::ranges::all_of(row, [](auto cell) { return cell.empty() || is_number(cell); });
}

/// Whether a line is a title, a header or a footer of a table with this many columns.
bool is_prose(const CsvRow& row, std::size_t columns) {
  const auto labels = static_cast<std::size_t>(std::count_if(row.begin(), row.end(), is_label));
  if (std::none_of(row.begin(), row.end(), is_number)) {
    const std::string_view last_word = row[0].substr(row[0].rfind(' ') + 1);
    if (columns == 1 && row.size() == 1 && is_number(last_word)) return false;  // "about 0.5"
    return labels > 0 || filled_cells(row) != columns;
  }
  // With numbers among the words, it must not look like a row with a slip or a label in it.
  const std::size_t others = filled_cells(row) - labels;
  if (labels > others && labels > 1) return true;
  return filled_cells(row) != columns && others != columns && labels > 0 &&
         (is_label(row.front()) || labels > 1);
}

/// Whether the cells are 0, 1, 2, ... or, if `first` is 1, from there.
bool counts_from(std::size_t first, std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells, [&](auto cell) { return cell == std::to_string(first++); });
}

/// Whether only every other comma has a blank after it, as in "1,5, 2,5".
bool is_spaced_in_pairs(const CsvRow& row) {
  for (std::size_t x = 1; x < row.size(); ++x) {
    const bool touches = row[x].data() == row[x - 1].data() + row[x - 1].size() + 1;
    if (touches != (x % 2 == 1)) return false;
  }
  return row.size() >= 4 && row.size() % 2 == 0;
}

class TableReader {
 public:
  TableReader(Source source, CsvCells cells)
      : source_(std::move(source)), separator_(cells.separator), rows_(std::move(cells.rows)) {}

  Array read() {
    drop_prose();
    drop_row_numbers();
    drop_column_numbers();
    drop_empty_columns();
    Array table = Array::of(read_numbers(), {rows_.size(), rows_.front().size()});
    table.from_text = true;
    return table;
  }

  const std::vector<Diagnostic>& notes() const { return notes_; }

 private:
  Span place(std::string_view cell) const { return span_of(source_, cell); }
  Span place(const CsvRow& row) const { return place(row.front()).through(place(row.back())); }

  void passed_over(const Span& where, std::string_view what) {
    notes_.push_back(note(Code{"csv-skipped"}, where, "skipped {}", what));
  }

  void drop_prose() {
    const auto sample = std::find_if(rows_.rbegin(), rows_.rend(), all_numbers);
    if (rows_.empty()) fail(Code{"csv-empty"}, {}, "`{}` holds no numbers", source_->name);
    const std::size_t columns = filled_cells(sample != rows_.rend() ? *sample : rows_.back());
    const auto is_table = [&](const CsvRow& row) { return !is_prose(row, columns); };
    const auto first = std::find_if(rows_.begin(), rows_.end(), is_table);
    if (first == rows_.end()) not_a_number(rows_.back().back());
    if (first != rows_.begin()) {
      passed_over(place(rows_.front()), "the text above the numbers");
      header_ = *std::prev(first);
      rows_.erase(rows_.begin(), first);
    }
    const auto end = std::find_if(rows_.rbegin(), rows_.rend(), [&](const CsvRow& row) {
                       return is_table(row) || filled_cells(row) == columns || !is_label(row[0]);
                     }).base();
    if (end != rows_.end()) passed_over(place(*end), "the text below the numbers");
    rows_.erase(end, rows_.end());
  }

  /// Data frames number their rows, in a column whose header is blank or says so.
  void drop_row_numbers() {
    const CsvRow& top = rows_.front();
    const bool blank_corner = rows_.size() > 1 && top[0].empty() && !rows_[1][0].empty() &&
                              counts_from(0, std::span(top).subspan(1));
    const CsvRow& header = blank_corner ? top : header_;
    if (header.size() != rows_.back().size() || header.size() < 2) return;
    const std::string title = lower_case(header[0]);
    if (!title.empty() && title != "index" && title != "row" && title != "unnamed: 0") return;

    CsvRow column;
    for (const CsvRow& row : std::span(rows_).subspan(blank_corner)) {
      if (row.size() < 2) return;
      column.push_back(row[0]);
    }
    if (!counts_from(0, column) && !counts_from(1, column)) return;
    passed_over(place(column[0]), "the column that numbers the rows");
    if (blank_corner) {
      header_ = top;
      rows_.erase(rows_.begin());
    }
    header_.erase(header_.begin());
    for (CsvRow& row : rows_) row.erase(row.begin());
  }

  /// They number their columns too. That shows where every other cell is spelled as a float.
  void drop_column_numbers() {
    constexpr std::size_t too_long_for_chance = 4;
    const auto spells_float = [](auto cell) { return cell.find_first_of(".,eEn") != cell.npos; };
    const auto all_floats = [&](const CsvRow& row) {
      return std::ranges::all_of(row, spells_float);
    };
    if (!header_.empty() || rows_.size() < 2 || !counts_from(0, rows_.front()) ||
        !std::all_of(rows_.begin() + 1, rows_.end(), all_floats)) {
      return;
    }
    const bool is_header = rows_.front().size() >= too_long_for_chance;
    notes_.push_back(warning(
        Code{"csv-ambiguous"}, place(rows_.front()),
        is_header
            ? "skipped this line as the numbers of the columns; if it is data, write 0.0 for 0"
            : "read this line as data; if it only numbers the columns, delete it"));
    if (is_header) rows_.erase(rows_.begin());
  }

  /// A margin or a gap of a spreadsheet.
  void drop_empty_columns() {
    std::vector<bool> used;
    for (const CsvRow& row : rows_) {
      used.resize(std::max(used.size(), row.size()));
      for (std::size_t x = 0; x < row.size(); ++x) used[x] = used[x] || !row[x].empty();
    }
    const auto columns = static_cast<std::size_t>(std::count(used.begin(), used.end(), true));
    // Between blanks no cell can be empty, and a title has any number of words.
    if (separator_ != ' ' && header_.size() >= used.size() && filled_cells(header_) > columns) {
      notes_.push_back(warning(Code{"csv-ambiguous"}, place(header_),
                               "this line names {} columns, but only {} hold numbers",
                               filled_cells(header_), columns));
    }
    for (CsvRow& row : rows_) {
      std::size_t kept = 0;
      for (std::size_t x = 0; x < row.size(); ++x) {
        if (used[x]) row[kept++] = row[x];
      }
      row.resize(kept);
    }
  }

  [[noreturn]] void not_a_number(std::string_view cell) const {
    Diagnostic problem =
        error(Code{"csv-not-a-number"}, place(cell),
              cell.empty() ? "this cell is empty, but every cell of the table needs a number"
                           : fmt::format("expected a number, but found {}", backquoted(cell)));
    if (cell.starts_with('#')) {
      problem.notes.push_back(
          {"this looks like a spreadsheet's error; a comment starts with `# `"});
    } else if (is_label(cell) || place(cell).line() == place(rows_.front()).line()) {
      problem.notes.push_back({"if this line is no part of the table, start it with `#`"});
    }
    throw Error(std::move(problem));
  }

  void check_length(const CsvRow& row) const {
    if (row.size() == rows_.front().size()) return;
    throw Error(error(Code{"csv-ragged"}, place(row),
                      "this row has length {}, but the first has length {}", row.size(),
                      rows_.front().size())
                    .with_note("the first row is here", place(rows_.front())));
  }

  std::vector<double> read_numbers() {
    std::vector<double> values;
    for (const CsvRow& row : rows_) {
      for (const std::string_view cell : row) {
        const std::optional<LocalNumber> number = parse_local_number(cell);
        if (!number) not_a_number(cell);
        values.push_back(number->value);
        has_whole_numbers_ = has_whole_numbers_ || number->mark == 0;
        if (number->mark == 0) continue;
        MarkUse& use = number->mark == '.' ? points_ : commas_;
        use.certain = use.certain || !number->ambiguous;
        if (number->ambiguous && use.ambiguous.empty()) use.ambiguous = cell;
      }
      check_length(row);
    }
    check_marks();
    if (separator_ == ',' && !points_.any() && !commas_.any()) check_split_numbers();
    return values;
  }

  /// "1,234" is taken as a fraction only where the rest of the file speaks for that.
  void check_marks() {
    const bool commas_are_decimal = !points_.any() && (commas_.certain || separator_ == ';');
    if (!commas_are_decimal && !commas_.ambiguous.empty())
      throw Error(ambiguous_mark(commas_.ambiguous));
    if (points_.ambiguous.empty()) return;
    if (commas_.certain) throw Error(ambiguous_mark(points_.ambiguous));
    // "20;1.234" is how a spreadsheet writes two whole numbers where the comma is the decimal mark.
    if (points_.certain || !has_whole_numbers_) return;
    if (separator_ == ';') throw Error(ambiguous_mark(points_.ambiguous));
    if (separator_ != '\t') return;
    notes_.push_back(warning(Code{"csv-ambiguous"}, place(points_.ambiguous),
                             "read this as a fraction; if it is thousands, leave out the point"));
  }

  Diagnostic ambiguous_mark(std::string_view cell) const {
    return error(Code{"csv-ambiguous"}, place(cell),
                 "{} may be a fraction or thousands; save the numbers with commas between "
                 "them, a decimal point and no thousands separator",
                 backquoted(cell));
  }

  [[noreturn]] void refuse_comma(std::string_view before, std::string_view after) const {
    fail(Code{"csv-ambiguous"}, place(before).through(place(after)),
         "this comma may lie within a number or between two; use decimal points, or semicolons "
         "between the numbers");
  }

  /// Whole numbers between commas may be the halves of numbers with a decimal comma.
  void check_split_numbers() {
    const auto padded = [](std::string_view cell) {
      return cell.size() > 1 && cell.front() == '0' && is_digits(cell);
    };
    if (std::ranges::all_of(rows_, is_spaced_in_pairs)) refuse_comma(rows_[0][0], rows_[0][1]);
    if (std::ranges::any_of(rows_, [&](const CsvRow& row) { return padded(row[0]); })) return;
    for (const CsvRow& row : rows_) {
      const auto cell = std::find_if(row.begin(), row.end(), padded);
      if (cell != row.end()) refuse_comma(*std::prev(cell), *cell);
    }
    const auto lopsided = std::ranges::find_if(rows_, [](const CsvRow& row) {
      return row.size() == 2 && is_digits(row[1]) && row[1].size() > row[0].size() + 3;
    });
    if (lopsided == rows_.end()) return;
    notes_.push_back(warning(Code{"csv-ambiguous"}, place(*lopsided),
                             "read this as two whole numbers; if it is one, use a decimal point"));
  }

  /// How one decimal mark appears in the table.
  struct MarkUse {
    bool certain = false;
    std::string_view ambiguous;  ///< The first cell in which it might separate thousands.

    bool any() const { return certain || !ambiguous.empty(); }
  };

  Source source_;
  char separator_ = ',';
  CsvRow header_;  ///< The last line of text above the numbers.
  std::vector<CsvRow> rows_;
  MarkUse points_;
  MarkUse commas_;
  bool has_whole_numbers_ = false;
  std::vector<Diagnostic> notes_;
};

std::string cell_text(const Array& array, std::size_t index) {
  std::string text = element_text(array, index);
  // The reader rounds to an f64 first, which can tip the shortest spelling of an f32 over.
  if (array.type == ElementType::f32 &&
      static_cast<float>(*parse_number(text)) != array.at(index)) {
    text = fmt::format("{}", array.at(index));
  }
  const bool looks_whole = text.find_first_of(".en") == std::string::npos;
  return is_float(array.type) && looks_whole ? text + ".0" : text;
}

}  // namespace

Array parse_csv(std::string_view name, std::string_view bytes, std::vector<Diagnostic>* notes) {
  check_size(name, bytes.size(), max_csv_bytes);
  const Source source = decode_text(std::string(name), bytes);
  TableReader reader(source, split_cells(source->text));
  Array table = reader.read();
  if (notes != nullptr) notes->insert(notes->end(), reader.notes().begin(), reader.notes().end());
  return table;
}

std::string format_csv(const Array& array) {
  const std::size_t columns = array.shape.size() < 2 ? 1 : array.shape.back();
  std::string text;
  for (std::size_t index = 0; index < array.size(); ++index) {
    text += cell_text(array, index);
    text += (index + 1) % columns == 0 ? '\n' : ',';
  }
  return text;
}

}  // namespace weft
