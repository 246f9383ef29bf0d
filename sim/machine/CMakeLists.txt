weft_library(weft_sources)
