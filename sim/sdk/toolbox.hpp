// Weft's `cslc`, `cs_python` and Python package, in a folder that only this user can enter.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace weft::sdk {

class Toolbox {
 public:
  /// Throws Error.
  Toolbox();
  Toolbox(const Toolbox&) = delete;
  Toolbox& operator=(const Toolbox&) = delete;
  ~Toolbox();

  /// Where the tools look for Weft.
  std::filesystem::path socket() const { return folder_ / "socket"; }
  /// The variables that a command needs to find them.
  std::map<std::string, std::string> environment() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace weft::sdk
