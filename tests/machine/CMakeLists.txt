weft_test(weft_machine)
