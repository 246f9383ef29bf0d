# Makes the target `name` precompile the common headers and the given ones. A file with flags of its
# own must SKIP_PRECOMPILE_HEADERS.
function(weft_precompile name)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  target_link_libraries(${name} PRIVATE fmt::fmt)
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <atomic> <charconv> <chrono> <cmath>
    <filesystem> <functional> <map> <memory> <optional> <set> <span> <sstream> <string>
    <unordered_map> <variant> <vector> <fmt/format.h> ${ARGN})
endfunction()

find_package(nlohmann_json REQUIRED)
weft_precompile(weft_headers)
weft_precompile(weft_json_headers <nlohmann/json.hpp>)
target_link_libraries(weft_json_headers PRIVATE nlohmann_json::nlohmann_json)

# Lists the sources in and below the current folder. For WebAssembly, NAME.web.cpp takes the place of
# NAME.cpp, and what `weft_native_only` matches is left out.
function(weft_find_sources result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(left_out ${sources})
  list(FILTER left_out INCLUDE REGEX "\\.web\\.cpp$")
  if(EMSCRIPTEN)
    list(TRANSFORM left_out REPLACE "\\.web\\.cpp$" ".cpp")
    list(FILTER sources EXCLUDE REGEX "${weft_native_only}")
  endif()
  list(REMOVE_ITEM sources ${left_out})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder and those below it the library weft_<folder>, linked to the given libraries.
# Its sources are compiled as one file, so that the templates which they share are instantiated and
# optimised once. Names that are local to a file must so differ within the library.
function(weft_library)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  weft_find_sources(sources)
  add_library(weft_${folder} STATIC ${sources})
  target_include_directories(weft_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim>)
  target_link_libraries(weft_${folder} PUBLIC ${ARGN})
  target_precompile_headers(weft_${folder} REUSE_FROM weft_headers)
  set_target_properties(weft_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endfunction()

# Compiles each folder within the current library as a file of its own.
function(weft_compile_folders_apart)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(source IN LISTS sources)
    if(source MATCHES "^([^/]+)/")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()

# For a target that takes longer to optimise than to run, since its work does not grow with the fabric.
function(weft_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# A library that reads options and words reports.
function(weft_reporting_library)
  weft_library(${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  weft_optimise_lightly(weft_${folder})
  set_target_properties(weft_${folder} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM weft_json_headers)
endfunction()

# Compiles the files of a page, which are in page/ unless their paths are absolute, in as the constant `name`.
function(weft_embed name)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/ REGEX "^[^/]" OUTPUT_VARIABLE files)
  set(script ${PROJECT_SOURCE_DIR}/sim/viewer/embed.cmake)
  add_custom_command(
    OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} -DSPACE=${folder} -DNAME=${name} "-DFILES=${files}" -DOUTPUT=${name}.cpp
            -P ${script}
    DEPENDS ${script} ${files}
    VERBATIM)
  target_sources(weft_${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Adds each folder that has a CMakeLists.txt, one or two levels down.
function(weft_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
  list(FILTER lists EXCLUDE REGEX "/install/consumer/CMakeLists.txt$") # A project of its own.
  if(EMSCRIPTEN)
    list(FILTER lists EXCLUDE REGEX "${weft_native_only}")
  endif()
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

weft_add_folders()
