cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 DESCRIPTION "A simulator of a wafer-scale spatial processor" LANGUAGES CXX)

option(WEFT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_CUDA "Build the CUDA back end of `weft host`, which needs nvcc" OFF)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# A fused multiply-add rounds once instead of twice, which would break bit-for-bit results.
set(weft_flags -ffp-contract=off -Wall -Wextra -Wshadow -Wno-missing-field-initializers
               $<$<BOOL:${WEFT_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${weft_flags}>")

if(WEFT_CUDA)
  # Machine code for the H100, and a form that the driver compiles for any other card since 2018.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "The GPUs to compile for")
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # Debian 12's CMake is older than nvcc's flag.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  endif()
endif()

find_package(fmt REQUIRED)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(sim)
  include(sim/install.cmake)
else()
  add_subdirectory(sim EXCLUDE_FROM_ALL) # Another project builds only what it links.
endif()
if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
