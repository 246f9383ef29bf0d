// A user's mistake, or something worth telling them, with the place that it concerns.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// The offset at which each line of a text starts.
std::vector<std::uint32_t> find_line_starts(std::string_view text);

/// A text as Weft reads it: UTF-8, with '\n' ending each line.
struct SourceFile {
  std::string name;  ///< As messages show it.
  std::string text;
  std::vector<std::uint32_t> line_starts = find_line_starts(text);
};
using Source = std::shared_ptr<const SourceFile>;

/// A run of bytes in a source. Without a file, it stands for no place at all.
struct Span {
  Source file;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  explicit operator bool() const { return file != nullptr; }
  int line() const;    ///< From 1.
  int column() const;  ///< From 1, in characters.
  std::string_view text() const;
  std::string_view line_text() const;
  /// From the start of this span to the end of `last`.
  Span through(const Span& last) const;
};

/// "jacobi.w:58"
std::string file_and_line(const Span& span);

enum class Severity : std::uint8_t { note, warning, error };
std::string_view to_string(Severity severity);

/// The stable name of a kind of diagnostic. Always spell it `Code{"some-name"}`: a test finds the
/// codes by that spelling, and fails if no test provokes one.
struct Code {
  std::string_view name;
};

struct Note {
  std::string message;
  Span span;
};

struct Diagnostic {
  Severity severity = Severity::error;
  std::string code;
  std::string message;
  Span span;
  std::vector<Note> notes;

  Diagnostic&& with_note(std::string text, Span where = {}) &&;
};

Diagnostic error(Code code, Span span, std::string message);
Diagnostic warning(Code code, Span span, std::string message);
Diagnostic note(Code code, Span span, std::string message);

/// The diagnostic as a terminal shows it, with its source line and notes. Ends in a newline.
std::string render(const Diagnostic& diagnostic);

/// Thrown for bad input. At least one of its diagnostics is an error.
class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic);
  explicit Error(std::vector<Diagnostic> diagnostics);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const char* what() const noexcept override { return text_.c_str(); }

 private:
  std::vector<Diagnostic> diagnostics_;
  std::string text_;
};

/// Throws an Error of one diagnostic.
[[noreturn]] void fail(Code code, Span span, std::string message);

/// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates);

/// "; did you mean `x`?", or nothing. For the end of a message.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace weft
