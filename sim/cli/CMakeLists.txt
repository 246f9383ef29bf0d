find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

weft_reporting_library(weft_serve weft_sdk)
target_link_libraries(weft_cli PRIVATE CLI11::CLI11 spdlog::spdlog Threads::Threads)

# It is slow to optimise and takes no time to run.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# The library holds all but main(), so that tests can run a command line.
get_target_property(sources weft_cli SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
set_target_properties(weft_cli PROPERTIES SOURCES "${sources}")

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_cli)
set_target_properties(weft PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

