weft_library(weft_compiler)
