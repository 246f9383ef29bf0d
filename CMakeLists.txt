cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.2.0 DESCRIPTION "A simulator of a wafer-scale spatial processor" LANGUAGES CXX)

option(WEFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# A fused multiply-add rounds once instead of twice, which would break bit-for-bit results.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${WEFT_WERROR}>:-Werror>)

if(EMSCRIPTEN)
  include(sim/viewer/site/platform.cmake)
else()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

find_package(fmt REQUIRED)

if(PROJECT_IS_TOP_LEVEL AND NOT EMSCRIPTEN)
  add_subdirectory(sim)
  include(sim/install.cmake)
else()
  add_subdirectory(sim EXCLUDE_FROM_ALL) # Another project, or the site, builds only what it links.
endif()
if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
