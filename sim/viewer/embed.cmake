# Writes OUTPUT, which defines the constant NAME of the namespace weft::SPACE as the text of the FILES.
set(text "")
foreach(path IN LISTS FILES)
  file(READ ${path} part)
  string(APPEND text "${part}\n")
endforeach()

file(WRITE ${OUTPUT} "// Made by embed.cmake.
#include <string_view>

namespace weft::${SPACE} {
using namespace std::string_view_literals;
extern const std::string_view ${NAME} = R\"asset(${text})asset\"sv;
}
")
