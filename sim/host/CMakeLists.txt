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
