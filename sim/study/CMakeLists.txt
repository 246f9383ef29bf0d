weft_library(weft_api weft_host)
