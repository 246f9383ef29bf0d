weft_library(weft_tungsten weft_link)
