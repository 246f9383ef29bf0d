weft_test(weft_test_support weft_api)

# Debian's NumPy belongs to Debian's Python, which need not be the first on the PATH.
find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME sdk_command COMMAND ${WEFT_PYTHON} -B -m unittest discover -p *_test.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(sdk_command PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>)
