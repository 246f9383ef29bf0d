weft_library(weft_image)
weft_compile_folders_apart()
