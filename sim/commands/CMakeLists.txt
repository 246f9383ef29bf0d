find_package(cereal REQUIRED)
weft_reporting_library(weft_replay weft_host)
target_link_libraries(weft_commands PRIVATE cereal::cereal)
weft_compile_folders_apart()
