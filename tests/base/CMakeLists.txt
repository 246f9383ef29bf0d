weft_test(weft_base)
