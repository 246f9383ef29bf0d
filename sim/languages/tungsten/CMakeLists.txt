weft_library(weft_link weft_sources fmt::fmt)
