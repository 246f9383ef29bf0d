weft_library(weft_engine)
