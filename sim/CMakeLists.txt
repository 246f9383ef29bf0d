# Makes the current folder the library weft_<folder>, linked to the given libraries.
function(weft_library)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(weft_${folder} STATIC ${sources})
  target_include_directories(weft_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/sim>)
  target_link_libraries(weft_${folder} PUBLIC ${ARGN})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
