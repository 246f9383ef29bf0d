find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(test IN ITEMS init install sdist)
  add_test(NAME ${test} COMMAND ${WEFT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT
                       "WEFT=$<TARGET_FILE:weft>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/examples")
endforeach()
set_tests_properties(install PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 7200 RUN_SERIAL ON)
