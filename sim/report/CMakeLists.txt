find_package(nlohmann_json REQUIRED)
weft_library(weft_study)
target_link_libraries(weft_report PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(weft_report PROPERTIES UNITY_BUILD OFF)
