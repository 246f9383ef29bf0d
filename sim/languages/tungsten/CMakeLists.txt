weft_library(weft_link weft_sources fmt::fmt)
weft_optimise_lightly(weft_tungsten)
