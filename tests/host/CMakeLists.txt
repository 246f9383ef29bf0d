find_package(hwy REQUIRED)

weft_test(weft_host hwy::hwy)

# Debian's NumPy belongs to Debian's Python, which need not be the first on the PATH.
find_program(WEFT_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME host_numpy COMMAND ${WEFT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/numpy_test.py)
set_tests_properties(host_numpy PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>)
