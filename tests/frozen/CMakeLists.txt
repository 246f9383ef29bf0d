file(GLOB calls CONFIGURE_DEPENDS */calls.cpp)
weft_test(weft::weft)
target_sources(frozen_test PRIVATE ${calls})

add_test(NAME frozen_commands COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/frozen_test.py)
set_tests_properties(frozen_commands PROPERTIES ENVIRONMENT
                     "WEFT=$<TARGET_FILE:weft>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
