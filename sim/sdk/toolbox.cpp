#include "sdk/toolbox.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "base/diagnostic.hpp"
#include "sources/bundled_files.hpp"
#include "weft/weft.hpp"

namespace weft {
std::span<const BundledFile> sdk_tools();  // Made by CMake.
}

namespace weft::sdk {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The path of a socket has room for only about 100 bytes, and one in PATH for no colon.
fs::path make_folder() {
  constexpr std::size_t longest = 70;
  const std::string wanted = variable("TMPDIR");
  const bool is_fit =
      wanted.starts_with('/') && wanted.size() <= longest && wanted.find(':') == std::string::npos;
  const fs::path parent = is_fit ? wanted : "/tmp";
  std::string name = parent / "weft-sdk-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    fail(Code{"cannot-write"}, {}, "cannot make a folder for the tools in `{}`: {}",
         parent.string(), std::strerror(errno));
  }
  return name;
}

void unpack(const fs::path& folder) {
  for (const auto& [name, bytes] : sdk_tools()) {
    const fs::path path = folder / name;
    fs::create_directories(path.parent_path());
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    file << bytes << std::flush;
    if (name.starts_with("bin/")) fs::permissions(path, fs::perms::owner_all);
  }
  for (const char* alias : {"python", "python3"})
    fs::create_symlink("cs_python", folder / "bin" / alias);
  for (const char* alias : {"cs_readelf", "sdk_debug_shell"})
    fs::create_symlink("cslc", folder / "bin" / alias);
}

}  // namespace

Toolbox::Toolbox() : folder_(make_folder()) {
  try {
    unpack(folder_);
  } catch (const std::system_error& problem) {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
    fail(Code{"cannot-write"}, {}, "cannot put the tools in `{}`: {}", folder_.string(),
         problem.code().message());
  }
}

Toolbox::~Toolbox() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::map<std::string, std::string> Toolbox::environment() const {
  const auto before = [](const fs::path& first, const std::string& rest) {
    return first.string() + (rest.empty() ? "" : ":" + rest);
  };
  const std::string path = variable("PATH");
  std::error_code problem;
  return {{"PATH", before(folder_ / "bin", path.empty() ? "/usr/bin:/bin" : path)},
          {"PYTHONPATH", before(folder_ / "python", variable("PYTHONPATH"))},
          {"WEFT_SDK", folder_},
          {"WEFT_SDK_VERSION", std::string(version())},
          {"WEFT_SDK_HOME", fs::read_symlink("/proc/self/exe", problem).parent_path()}};
}

}  // namespace weft::sdk
