// A bundled file finds the bundled files that it names before any others. So a user who edits a
// copy of one, and no more, changes nothing, and should be told.
#pragma once

#include <string>
#include <vector>

#include "sources/sources.hpp"

namespace weft {

/// Notes what a search opens, and then looks for edited copies of the bundled files among that.
class PassedOverCopies {
 public:
  /// `main` is the source that the search starts from.
  explicit PassedOverCopies(Source main) : opened_{{std::move(main)}} {}

  void note(const OpenedSource& opened);

  /// Looks beside the user's own sources and in the search's folders; and in the working folder, if
  /// the main source is bundled.
  std::vector<Diagnostic> warnings(const SourceSearch& search) const;

 private:
  struct Opened {
    Source source;
    std::string asked_as;
    Span wanted_at;
  };

  const Opened* find(const Source& source) const;
  Diagnostic warn_of(const Source& copy, const Opened& bundled) const;

  std::vector<Opened> opened_;  ///< Each file once, as it was first asked for.
};

}  // namespace weft
