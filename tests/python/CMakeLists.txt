if(NOT TARGET weft_python)
  return()
endif()

add_test(NAME python COMMAND ${Python3_EXECUTABLE} -B -m unittest discover -p *_test.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT
                     "PYTHONPATH=${PROJECT_BINARY_DIR}/python;WEFT=$<TARGET_FILE:weft>")
