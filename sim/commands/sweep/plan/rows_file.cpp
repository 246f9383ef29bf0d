#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/input.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/unicode.hpp"
#include "commands/sweep/plan/plan.hpp"

namespace weft::commands {
namespace {

struct RowWord {
  std::string text;  ///< Less its quotes.
  Span span;
};

[[noreturn]] void refuse(const Span& span, std::string message) {
  fail(Code{"bad-sweep"}, span, std::move(message));
}

/// Blanks end a word, unless they are within double quotes.
RowWord take_word(const Source& source, std::uint32_t& at) {
  RowWord word{.span = {source, at}};
  bool quoted = false;
  for (CodePoint next; (next = decode_utf8(source->text, at)).length > 0; at += next.length) {
    if (next.value == '\n' || (!quoted && is_space(next.value))) break;
    if (is_double_quote(next.value)) {
      quoted = !quoted;
    } else {
      append_utf8(word.text, next.value);
    }
  }
  word.span.length = at - word.span.offset;
  if (quoted) refuse(word.span, "this quote is not closed");
  return word;
}

/// Up to a `#` that starts a word.
std::vector<RowWord> words_of_line(const Source& source, std::uint32_t at) {
  std::vector<RowWord> words;
  while (true) {
    const CodePoint next = decode_utf8(source->text, at);
    if (next.length == 0 || next.value == '\n' || next.value == '#') return words;
    if (is_space(next.value)) {
      at += next.length;
    } else {
      words.push_back(take_word(source, at));
    }
  }
}

const Option& find_option(const Options& options, const std::string& name, const Span& span) {
  std::vector<std::string> names;
  for (const Option& option : options) {
    if (option.name == name) return option;
    names.emplace_back(option.name);
  }
  refuse(span, fmt::format("a row cannot set {}{}", backquoted(name), did_you_mean(name, names)));
}

/// Moves `word` on to an option's value, where that is a word of its own.
Assignment read_setting(const Options& options, std::vector<RowWord>::const_iterator& word,
                        std::vector<RowWord>::const_iterator end) {
  const auto& [text, span] = *word;
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  const bool dashed = name.starts_with('-');
  if (!dashed && (equals == std::string::npos || name.empty())) {
    refuse(span, fmt::format("expected NAME=VALUE, not {}; a label with spaces needs double quotes",
                             backquoted(text)));
  }
  if (!dashed && name.find('.') != std::string::npos) {
    return assignment_to(find_option(options, "--tune", span), text, span);
  }
  for (const Option& option : options) {
    const bool parameters = option.takes == Takes::pair && option.is_operand();
    if (!dashed && parameters) return assignment_to(option, text, span);
  }
  const Option& option = find_option(options, dashed ? name : "--" + name, span);
  if (equals != std::string::npos) return assignment_to(option, text.substr(equals + 1), span);
  if (option.takes == Takes::truth) return assignment_to(option, "true");
  return assignment_to(option, word + 1 == end ? "" : (++word)->text, span);
}

/// Whether a line's first word is a setting, so that its label was forgotten.
bool is_setting(std::string_view word) {
  const bool named = std::isalpha(static_cast<unsigned char>(word.front())) != 0;
  return word.starts_with("--") || (named && word.find('=') < word.find_first_of("\"<("));
}

LabelledRow read_row(const std::vector<RowWord>& words, const Options& options) {
  const RowWord& label = words.front();
  if (is_setting(label.span.text())) {
    refuse(label.span, "a row starts with its label; if this is one, put it in double quotes");
  }
  LabelledRow row{.label = label.text, .span = label.span.through(words.back().span)};
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const Assignment setting = read_setting(options, word, words.end());
    if (std::ranges::any_of(row.settings,
                            [&](const Assignment& it) { return it.sets_the_same_as(setting); })) {
      refuse(word->span, fmt::format("this row sets {} twice", backquoted(setting.name())));
    }
    row.settings.push_back(setting);
  }
  return row;
}

}  // namespace

Assignment assignment_to(const Option& option, std::string_view text, const Span& span) {
  const std::string name(option.name);
  if (text.empty()) refuse(span, fmt::format("{} needs a value", name));
  if (option.takes != Takes::pair) return {.option = name, .value = std::string(text)};
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos || equals + 1 == text.size()) {
    refuse(span, fmt::format("expected NAME=VALUE, not {}", backquoted(text)));
  }
  return {name, std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::vector<LabelledRow> read_rows(const std::filesystem::path& file, const Options& options) {
  const Source source = decode_text(file, read_file(file, max_rows_file_bytes));
  std::vector<LabelledRow> rows;
  for (const std::uint32_t start : source->line_starts) {
    const std::vector<RowWord> words = words_of_line(source, start);
    if (!words.empty()) rows.push_back(read_row(words, options));
  }
  if (rows.empty()) refuse({}, fmt::format("`{}` has no rows", file.string()));
  return rows;
}

}  // namespace weft::commands
