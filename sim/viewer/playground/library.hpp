// The texts that the playground offers: the bundled ones, and those of the user's program.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace weft::commands {
struct Context;
}

namespace weft::playground {

struct Library {
  /// Experiments, sources and pages, by the paths that the page knows.
  std::map<std::string, std::string> texts;
  std::string first;  ///< The experiment to open.
  /// Where the user's own experiment lies. It tells two projects apart, whatever their files'
  /// names.
  std::filesystem::path project;
  std::set<std::filesystem::path> own_data;  ///< What the user's own experiment reads.
  /// Whether the user's program has a bundled file name another, and has a file of that name too.
  /// The page has one file for each name, so it cannot offer the bundled ones for editing then.
  bool has_namesake = false;
};

bool is_bundled_file(const std::string& name);

Library bundled_library();

/// The bundled library with `program`, a PROGRAM as `weft run` takes it. Throws Error.
Library library_with(const std::string& program, const commands::Context& context);

/// As library_with(), but an experiment with a mistake in it is offered too, to be mended.
Library library_as_it_is_now(const std::string& program);

}  // namespace weft::playground
