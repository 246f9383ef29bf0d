weft_test(weft_image)
