# Writes OUTPUT, the C++ definition of FUNCTION, such as bundled_files(), from the files under ROOT that LIST_FILE names.
file(READ ${LIST_FILE} paths)
string(STRIP "${paths}" paths)

set(entries "")
foreach(path IN LISTS paths)
  file(READ ${ROOT}/${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(REGEX REPLACE "^sim/machine/profiles/" "machines/" name "${path}")
  string(APPEND entries "      {\"${name}\", \"${escaped}\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "// Made by embed.cmake.
#include \"sources/bundled_files.hpp\"

namespace weft {
std::span<const BundledFile> ${FUNCTION}() {
  using namespace std::string_view_literals;
  static constexpr BundledFile files[] = {
${entries}  };
  return files;
}
}
")
