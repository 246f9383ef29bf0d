weft_library(weft_linker weft_analysis weft_arrays)
target_include_directories(weft_api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
add_library(weft::weft ALIAS weft_api)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
