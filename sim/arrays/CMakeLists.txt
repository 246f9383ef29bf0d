weft_library(weft_base)
