find_package(nlohmann_json REQUIRED)
weft_test(weft_cli nlohmann_json::nlohmann_json)
add_dependencies(cli_test weft)
set_source_files_properties(process_test.cpp mpi_test.cpp sweep_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_EXECUTABLE="$<TARGET_FILE:weft>")
