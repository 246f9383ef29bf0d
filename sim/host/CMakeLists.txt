find_package(OpenMP REQUIRED)
find_package(hwy REQUIRED)

weft_library(weft_base)
target_link_libraries(weft_host PRIVATE OpenMP::OpenMP_CXX hwy::hwy)
