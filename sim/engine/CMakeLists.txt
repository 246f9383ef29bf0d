option(WEFT_MPI "Split a fabric over processes with MPI, if it is installed" ON)

find_package(cereal REQUIRED)
find_package(hwy REQUIRED)
weft_library(weft_fabric)
weft_compile_folders_apart()
target_link_libraries(weft_engine PRIVATE cereal::cereal hwy::hwy)
set_source_files_properties(forward/replay/lanes.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "-fopenmp-simd;-fpeel-loops")

if(NOT EMSCRIPTEN)
  find_package(TBB REQUIRED)
  target_link_libraries(weft_engine PRIVATE TBB::tbb)
endif()

if(WEFT_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(WEFT_MPI AND MPI_FOUND)
  target_link_libraries(weft_engine PRIVATE MPI::MPI_CXX)
  target_compile_definitions(weft_engine PRIVATE WEFT_MPI)
endif()
