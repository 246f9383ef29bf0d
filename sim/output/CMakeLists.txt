weft_reporting_library(weft_base nlohmann_json::nlohmann_json)
if(EMSCRIPTEN)
  return()
endif()

find_package(Boost 1.74 REQUIRED)

# Only the headers of librsvg are needed here: librsvg.cpp says why it is not linked.
find_package(PkgConfig REQUIRED)
pkg_check_modules(rsvg REQUIRED librsvg-2.0>=2.52)
target_include_directories(weft_output SYSTEM PRIVATE ${rsvg_INCLUDE_DIRS})
target_link_libraries(weft_output PRIVATE Boost::headers ${CMAKE_DL_LIBS})
