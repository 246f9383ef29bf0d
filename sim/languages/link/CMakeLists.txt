find_package(tsl-robin-map REQUIRED)
weft_library(weft_image $<BUILD_INTERFACE:tsl::robin_map>)
