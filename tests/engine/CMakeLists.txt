weft_test(weft_test_support)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  target_compile_definitions(engine_test PRIVATE WEFT_SANITIZED)
endif()
