find_package(GTest REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE OFF) # So that programs and libraries have the same flags.
weft_precompile(test_headers <gmock/gmock.h>)
target_link_libraries(test_headers PRIVATE GTest::gmock)
target_compile_options(test_headers PRIVATE -O0)

# Makes the current folder the test program <folder>_test, linked to the given libraries.
# It runs in the root of the checkout.
function(weft_test)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${folder}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_compile_options(${folder}_test PRIVATE -O0) # Tests take longer to compile than to run.
  target_precompile_headers(${folder}_test REUSE_FROM test_headers)
  add_test(NAME ${folder} COMMAND ${folder}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

weft_add_folders()
