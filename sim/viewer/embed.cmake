# Writes OUTPUT, which defines the asset NAME of assets.hpp as the FILES, one after another.
set(text "")
foreach(path IN LISTS FILES)
  file(READ ${path} part)
  string(APPEND text "${part}\n")
endforeach()

file(WRITE ${OUTPUT} "// Made by embed.cmake.
#include \"viewer/assets.hpp\"

using namespace std::string_view_literals;
const std::string_view weft::viewer::assets::${NAME} = R\"asset(${text})asset\"sv;
")
