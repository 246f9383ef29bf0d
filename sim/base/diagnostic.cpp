#include "base/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/text/excerpt.hpp"
#include "base/text/strings.hpp"
#include "base/text/unicode.hpp"

namespace weft {
namespace {

/// "rows.paint:14:3: ", or nothing.
std::string place_prefix(const Span& span) {
  return span ? fmt::format("{}:{}: ", printable_line(file_and_line(span)), span.column()) : "";
}

constexpr std::size_t block_bytes = 256;

/// A generated source may be one long line with thousands of notes or entries. So the count at the
/// start of each block is kept, for the file that was last asked about.
std::size_t characters_before(const Source& file, std::size_t offset) {
  thread_local std::weak_ptr<const SourceFile> counted;
  thread_local std::vector<std::size_t> counts;
  if (counted.lock() != file) counts = {0};
  counted = file;
  const std::string_view text = file->text;
  const std::size_t block = offset / block_bytes;
  while (counts.size() <= block) {
    const std::size_t start = (counts.size() - 1) * block_bytes;
    counts.push_back(counts.back() + count_characters(text.substr(start, block_bytes)));
  }
  return counts[block] + count_characters(text.substr(block * block_bytes, offset % block_bytes));
}

/// Insertions, deletions, changes and swaps of neighbors that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::uint32_t> find_line_starts(std::string_view text) {
  std::vector<std::uint32_t> starts{0};
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
    starts.push_back(end + 1);
  }
  return starts;
}

int Span::line() const {
  if (!file) return 0;
  const auto& starts = file->line_starts;
  return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin());
}

int Span::column() const {
  if (!file) return 0;
  const std::size_t start = file->line_starts[line() - 1];
  const std::string_view before = line_text().substr(0, offset - start);
  const std::size_t characters =
      before.size() <= 2 * block_bytes
          ? count_characters(before)
          : characters_before(file, start + before.size()) - characters_before(file, start);
  return 1 + static_cast<int>(characters);
}

std::string_view Span::text() const {
  if (!file || offset > file->text.size()) return "";
  return std::string_view(file->text).substr(offset, length);
}

std::string_view Span::line_text() const {
  if (!file) return "";
  const std::vector<std::uint32_t>& starts = file->line_starts;
  const auto next = static_cast<std::size_t>(line());
  const std::size_t end = next < starts.size() ? starts[next] - 1 : file->text.size();
  return std::string_view(file->text).substr(starts[next - 1], end - starts[next - 1]);
}

Span Span::through(const Span& last) const {
  if (!file) return last;
  if (last.file != file) return *this;
  return {file, offset, std::max(offset + length, last.offset + last.length) - offset};
}

Span span_of(const Source& source, std::string_view part) {
  return {source, static_cast<std::uint32_t>(part.data() - source->text.data()),
          static_cast<std::uint32_t>(part.size())};
}

std::string file_and_line(const Span& span) {
  return span ? fmt::format("{}:{}", span.file->name, span.line()) : "an unknown line";
}

std::string_view to_string(Severity severity) {
  return std::array{"note", "warning", "error"}.at(static_cast<std::size_t>(severity));
}

Diagnostic&& Diagnostic::with_note(std::string text, Span where) && {
  notes.push_back({std::move(text), std::move(where)});
  return std::move(*this);
}

Diagnostic error(Code code, Span span, std::string message) {
  return {Severity::error, std::string(code.name), std::move(message), std::move(span)};
}

Diagnostic warning(Code code, Span span, std::string message) {
  return {Severity::warning, std::string(code.name), std::move(message), std::move(span)};
}

Diagnostic note(Code code, Span span, std::string message) {
  return {Severity::note, std::string(code.name), std::move(message), std::move(span)};
}

std::string render(const Diagnostic& diagnostic) {
  std::string text =
      fmt::format("{}{}[{}]: {}\n", place_prefix(diagnostic.span), to_string(diagnostic.severity),
                  diagnostic.code, diagnostic.message);
  if (diagnostic.span) text += excerpt(diagnostic.span);
  for (const Note& remark : diagnostic.notes) {
    text += remark.span ? place_prefix(remark.span) + "note: " : "  ";
    text += remark.message + '\n';
  }
  return printable(text);
}

Error::Error(Diagnostic diagnostic) : Error(std::vector{std::move(diagnostic)}) {}

Error::Error(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {
  for (const Diagnostic& diagnostic : diagnostics_) text_ += render(diagnostic);
}

void fail(Code code, Span span, std::string message) {
  throw Error(error(code, std::move(span), std::move(message)));
}

std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates) {
  constexpr std::size_t longest_name = 200;  // The distance takes quadratic time.
  if (name.empty() || name.size() > longest_name) return {};
  // About one slip in three letters; but `x` is no misspelling of `y`.
  std::size_t to_beat = (name.size() + 1) / 3 + 1;
  std::optional<std::string> nearest;
  for (const std::string& candidate : candidates) {
    if (candidate == name || candidate.size() >= name.size() + to_beat) continue;
    const std::size_t distance = edit_distance(lower_case(name), lower_case(candidate));
    if (distance < to_beat) {
      to_beat = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  const auto nearest = nearest_name(name, candidates);
  return nearest ? fmt::format("; did you mean `{}`?", *nearest) : "";
}

}  // namespace weft
