weft_test(weft::weft)
