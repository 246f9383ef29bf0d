find_package(OpenMP REQUIRED)
find_package(hwy REQUIRED)

weft_library(weft_base)
target_link_libraries(weft_host PRIVATE OpenMP::OpenMP_CXX hwy::hwy)
set_target_properties(weft_host PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # OpenMP's flag differs.

# Highway compiles each of these several times over, once for each instruction set.
set_source_files_properties(simd/kernels.cpp simd/pass_loops.cpp simd/roofs.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# This one leaves its vectors to the compiler.
set_source_files_properties(simd/pass_loops.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

if(NOT WEFT_CUDA)
  return()
endif()

# Makes the object library `name` of one .cu file. Its arithmetic rounds as the CPU's does: nothing is
# fused, and subnormal numbers are kept.
function(weft_cuda_objects name source)
  add_library(${name} OBJECT ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/sim)
  set_target_properties(${name} PROPERTIES CUDA_VISIBILITY_PRESET hidden)
  target_compile_options(${name} PRIVATE --expt-relaxed-constexpr -fmad=false -ftz=false
                         -Xcompiler=-ffp-contract=off $<$<BOOL:${WEFT_WERROR}>:-Werror=all-warnings>)
endfunction()

weft_cuda_objects(weft_cuda cuda/cuda_backend.cu)
target_sources(weft_host PRIVATE $<TARGET_OBJECTS:weft_cuda>)
target_compile_definitions(weft_host PRIVATE WEFT_CUDA)
# CUDA's runtime is linked in, and looks for the driver only when it is called. So the same program
# runs on a computer that has none.
find_library(WEFT_CUDA_RUNTIME cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
target_link_libraries(weft_host PRIVATE ${WEFT_CUDA_RUNTIME} ${CMAKE_DL_LIBS} rt)
