find_package(hwy REQUIRED)

weft_test(weft_host hwy::hwy)
