weft_test(weft_tungsten)
