find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(test IN ITEMS builtins codes dependencies grammars)
  add_test(NAME ${test} COMMAND ${WEFT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
endforeach()
