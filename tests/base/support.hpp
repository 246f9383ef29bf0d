// For tests of code that reads files and refuses bad ones.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "support/full_run.hpp"

namespace weft {

/// The rendered Error that `action` throws, or "accepted".
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Error& problem) {
    return problem.what();
  }
  return "accepted";
}

/// Expects an expression to throw an Error whose text holds `part`.
#define EXPECT_REFUSED(expression, part) \
  EXPECT_THAT(::weft::refusal_of([&] { (void)(expression); }), ::testing::HasSubstr(part))

/// The fixture of tests that are slow or big, which only `./dev test --full` runs.
class FullTest : public testing::Test {
 protected:
  void SetUp() override { SKIP_UNLESS_FULL_RUN(); }
};

/// A folder that lasts as long as the test. Its name has a space and an accent, as users' do.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "weft café XXXXXX";
    path_ = std::filesystem::canonical(::mkdtemp(name.data()));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  std::filesystem::path write(std::string_view name, std::string_view bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

  std::ptrdiff_t entries() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }

 private:
  std::filesystem::path path_;
};

}  // namespace weft
