// The playground's page, and the work that it asks for. Neither knows how they reach each other.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "viewer/playground/library.hpp"

namespace weft::playground {

/// How the page reaches a Playground. See `BackEnd` in page/types.d.ts.
struct BackEnd {
  std::string_view script;
  std::string_view name;  ///< Of the constant that the script defines.
};

class Playground {
 public:
  /// Opens on `program`, a PROGRAM as `weft run` takes it. Throws Error.
  Playground(std::optional<std::string> program, const commands::Context& context);

  /// Reads the user's files again. Throws Error if the program's own is gone.
  void reload();

  /// Throws Error if Weft was built without the page's libraries.
  std::string page(const BackEnd& back_end) const;

  /// What the page may ask for, given a program as read_submission() takes it. None throws Error.
  using Route = std::string (Playground::*)(std::string_view submission) const;
  /// Null if there is none of this name.
  static Route route(std::string_view name);

 private:
  /// The run's data for the page, also if the program is refused.
  std::string run(std::string_view submission) const;
  /// JSON: as `sources`, the names of those that the compiler opens, up to any error.
  std::string files(std::string_view submission) const;
  /// As download_parts() has it, or with a `problem` in the JSON.
  std::string download(std::string_view submission) const;

  std::optional<std::string> program_;
  Library library_;
};

}  // namespace weft::playground
