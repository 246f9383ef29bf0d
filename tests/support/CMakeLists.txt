file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_test_support STATIC ${sources})
target_include_directories(weft_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft_test_support PUBLIC weft_paint weft_analysis)
