weft_library(fmt::fmt)
