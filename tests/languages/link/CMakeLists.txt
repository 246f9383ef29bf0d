weft_test(weft_link)
