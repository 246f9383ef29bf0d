weft_test(weft_linker)
