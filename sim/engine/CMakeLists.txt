find_package(TBB REQUIRED)
weft_library(weft_fabric)
target_link_libraries(weft_engine PRIVATE TBB::tbb)
