weft_test(weft_csl weft_analysis weft_test_support)

find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME csl_random COMMAND ${WEFT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/random_programs_test.py)
set_tests_properties(csl_random PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>)
