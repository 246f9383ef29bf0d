// A page, as one self-contained text. The parts of the replay are the files in page/.
#pragma once

#include <string>
#include <string_view>

namespace weft::replay {

/// What a page has besides the replay.
struct PageParts {
  std::string_view style;
  std::string_view markup;
  std::string_view libraries;  ///< Scripts of others, which need not be strict.
  std::string_view script;
  std::string_view start = "startReplay";  ///< The function that is given the data.
};

/// `data` is JSON.
std::string replay_page(std::string_view title, std::string_view data, const PageParts& more = {});

}  // namespace weft::replay
