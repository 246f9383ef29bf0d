# Debian's NumPy belongs to Debian's Python, which need not be the first on the PATH.
find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(test IN ITEMS csl_solver examples lessons pages)
  add_test(NAME ${test} COMMAND ${WEFT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>)
endforeach()
set_tests_properties(pages PROPERTIES TIMEOUT 7200)
