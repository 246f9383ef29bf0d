// A user's mistake, or something worth telling them, with the place that it concerns.
// Part of <weft/weft.hpp>.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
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

enum class Severity : std::uint8_t { note, warning, error };
std::string_view to_string(Severity severity);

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

}  // namespace weft
