weft_test(weft_sources)
