weft_library(weft_machine)
