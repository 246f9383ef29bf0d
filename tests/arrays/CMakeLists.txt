weft_test(weft_arrays)
