weft_library(weft_machine fmt::fmt)
