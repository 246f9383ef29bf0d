find_package(Boost 1.74 REQUIRED)
find_package(Threads REQUIRED)
weft_reporting_library(weft_commands)
target_link_libraries(weft_sdk PRIVATE Boost::headers Threads::Threads)
set_source_files_properties(connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The tools are compiled into the binary, so they are wherever it is.
set(root ${CMAKE_CURRENT_SOURCE_DIR}/tools)
file(GLOB_RECURSE tools CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
list(FILTER tools EXCLUDE REGEX "(^|/)\\.|/__pycache__/|~$")
file(CONFIGURE OUTPUT tools.txt CONTENT "@tools@" @ONLY)
list(TRANSFORM tools PREPEND ${root}/)
set(script ${PROJECT_SOURCE_DIR}/sim/sources/embed.cmake)
add_custom_command(
  OUTPUT tools.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DLIST_FILE=tools.txt -DFUNCTION=sdk_tools
          -DOUTPUT=tools.cpp -P ${script}
  DEPENDS ${script} ${CMAKE_CURRENT_BINARY_DIR}/tools.txt ${tools}
  COMMENT "Embedding the tools of weft sdk"
  VERBATIM)
target_sources(weft_sdk PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/tools.cpp)
