find_package(Boost 1.74 REQUIRED)
find_package(Threads REQUIRED)

weft_reporting_library(weft_playground)
target_link_libraries(weft_serve PRIVATE Boost::headers Threads::Threads)

# Beast is slow to optimise, and the time goes to the runs.
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

weft_embed(back_end_script back_end.js)
