// Runs command lines as a user would, in a folder of their own outside the checkout.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command_line.hpp"

namespace weft::cli {

struct Reply {
  int code = 0;
  std::string out;
  std::string err;

  /// The value at a JSON pointer into `out`: a string as it is, and anything else as JSON.
  std::string at(const std::string& pointer) const;
  double number(const std::string& pointer) const { return std::stod(at(pointer)); }
};

Reply weft_words(const std::vector<std::string>& words, const Terminal& terminal = {});
/// `line` is split at spaces.
Reply weft(const std::string& line, const Terminal& terminal = {});

std::string contents(const std::filesystem::path& file);
void write(const std::filesystem::path& file, std::string_view text);

/// Saves a bundled source as `file`, with the first `old_text` changed.
void write_variant(const std::filesystem::path& file, std::string_view bundled,
                   std::string_view old_text, std::string_view new_text);

template <class... Parts>
auto says(const Parts&... parts) {
  return testing::AllOf(testing::HasSubstr(parts)...);
}

class InScratchFolder : public testing::Test {
 protected:
  InScratchFolder();
  ~InScratchFolder() override;

  /// A file of examples/poisson.
  std::string poisson(const std::string& name) const;

 private:
  std::filesystem::path checkout_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

}  // namespace weft::cli
