find_package(cereal REQUIRED)
weft_reporting_library(weft_replay $<TARGET_NAME_IF_EXISTS:weft_host>)
target_link_libraries(weft_commands PRIVATE cereal::cereal)

# A new folder is compiled alone. These share the cost of instantiating JSON and fmt.
weft_compile_folders_apart()
file(GLOB running *.cpp shared/*.cpp shared/poisson/*.cpp
     watching/*.cpp run/*.cpp check/*.cpp init/*.cpp grade/*.cpp)
file(GLOB studies solve/*.cpp collective/*.cpp collective/model/*.cpp
     host/*.cpp roofline/*.cpp validate/*.cpp compare/*.cpp)
set_source_files_properties(${running} PROPERTIES UNITY_GROUP running)
set_source_files_properties(${studies} PROPERTIES UNITY_GROUP studies)
