weft_test(weft_paint)
