weft_library(weft_link weft_sources fmt::fmt)
weft_compile_folders_apart()
