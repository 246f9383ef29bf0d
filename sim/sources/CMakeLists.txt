find_package(tomlplusplus REQUIRED)
weft_library(weft_base tomlplusplus::tomlplusplus)

# The embedded library: the bundled programs and machine profiles, compiled into the binary.
file(GLOB_RECURSE bundled CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/layouts/*
     ${PROJECT_SOURCE_DIR}/examples/* ${PROJECT_SOURCE_DIR}/sim/machine/profiles/*)
list(FILTER bundled EXCLUDE REGEX "/\\.|/__pycache__/|/build/|~$")
# The playground shows these pages of the manual, since the lessons lead to them.
foreach(page IN ITEMS concepts kernel-language kernel-hardware layout-language layouts experiments
                      debugging profiling viewer)
  list(APPEND bundled docs/${page}.md)
endforeach()

# The list is a file of its own so that removing an entry also rebuilds the library.
set(list_file ${CMAKE_CURRENT_BINARY_DIR}/bundled_files.txt)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/bundled_files.cpp)
file(CONFIGURE OUTPUT ${list_file} CONTENT "@bundled@" @ONLY)
list(TRANSFORM bundled PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST_FILE=${list_file}
          -DFUNCTION=bundled_files -DOUTPUT=${generated} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${list_file} ${bundled}
  COMMENT "Embedding the bundled files"
  VERBATIM)
target_sources(weft_sources PRIVATE ${generated})
weft_optimise_lightly(weft_sources)
