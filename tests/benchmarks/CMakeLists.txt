option(WEFT_BENCHMARKS "Build the benchmarks, which need their peers installed" OFF)
if(NOT WEFT_BENCHMARKS)
  return()
endif()

add_custom_target(benchmarks)

# Makes the program <name>_bench from <name>_bench*.cpp, linked to the given libraries.
function(weft_benchmark name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}_bench*.cpp)
  add_executable(${name}_bench EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name}_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_bench PRIVATE fmt::fmt ${ARGN})
  add_dependencies(benchmarks ${name}_bench)
endfunction()

weft_benchmark(accuracy weft_commands)

# That of CSL is a script, since it runs a host script too.
file(GENERATE OUTPUT csl_bench
     CONTENT "#!/bin/sh\nWEFT='$<TARGET_FILE:weft>' exec /usr/bin/python3 -B '${CMAKE_CURRENT_SOURCE_DIR}/csl_bench.py' \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
add_dependencies(benchmarks weft)

# Halide's own CMake package would also ask for a C compiler and image libraries.
find_path(HALIDE_INCLUDE Halide.h PATH_SUFFIXES halide14 REQUIRED)
find_library(HALIDE_LIBRARY NAMES Halide14 Halide REQUIRED)
weft_benchmark(host weft_host ${HALIDE_LIBRARY})
target_include_directories(host_bench SYSTEM PRIVATE ${HALIDE_INCLUDE})

find_library(SYSTEMC_LIBRARY systemc REQUIRED)
weft_benchmark(engine weft_commands ${SYSTEMC_LIBRARY})
# Debian builds SystemC as C++17, and its header checks.
target_compile_definitions(engine_bench PRIVATE SC_CPLUSPLUS=201703L)
