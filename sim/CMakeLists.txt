# Makes the target `name` precompile the common headers and the given ones. Reading them takes a
# third of the time of a build. A file with flags of its own must SKIP_PRECOMPILE_HEADERS.
function(weft_precompile name)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <atomic> <charconv> <chrono> <cmath>
    <filesystem> <functional> <map> <memory> <optional> <set> <span> <sstream> <string>
    <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

weft_precompile(weft_headers)

# Makes the current folder the library weft_<folder>, linked to the given libraries.
function(weft_library)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(weft_${folder} STATIC ${sources})
  target_include_directories(weft_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim>)
  target_link_libraries(weft_${folder} PUBLIC ${ARGN})
  target_precompile_headers(weft_${folder} REUSE_FROM weft_headers)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
