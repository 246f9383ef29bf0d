weft_library(weft_api weft_host)
set_target_properties(weft_study PROPERTIES UNITY_BUILD OFF)
