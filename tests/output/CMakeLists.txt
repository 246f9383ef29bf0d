weft_test(weft_output)
