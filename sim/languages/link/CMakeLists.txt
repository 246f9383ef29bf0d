weft_library(weft_image)
