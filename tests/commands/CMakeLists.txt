weft_test(weft_commands weft_test_support)

find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME grade COMMAND ${WEFT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/grade_test.py)
set_tests_properties(grade PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>)
