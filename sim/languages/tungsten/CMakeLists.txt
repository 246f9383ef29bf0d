weft_library(weft_image weft_sources fmt::fmt)
