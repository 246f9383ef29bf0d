find_package(tsl-robin-map REQUIRED)
weft_library(fmt::fmt $<BUILD_INTERFACE:tsl::robin_map>)
if(EMSCRIPTEN)
  return()
endif()

find_package(ICU REQUIRED COMPONENTS uc)
target_link_libraries(weft_base PRIVATE ICU::uc)

foreach(name IN ITEMS csv hwloc) # These come without a CMake package.
  find_path(${name}_INCLUDE_DIR ${name}.h REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  target_include_directories(weft_base SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
  target_link_libraries(weft_base PRIVATE ${${name}_LIBRARY})
endforeach()
