weft_test(weft_study)
