weft_test(weft_report)
