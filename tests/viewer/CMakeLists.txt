# These use the built program as a user does. Debian's Python is the one that has Selenium.
foreach(name state caps server replay replay_report replay_drawing replay_controls
                     replay_csl playground edits download course)
  add_test(NAME viewer_${name} COMMAND /usr/bin/python3 -B ${name}_test.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(viewer_${name} PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft>)
endforeach()
