weft_test(weft_compiler)
