u16 route[1] address(0x7c03) = {0x0090};  // [C>C]
sp socket loop;
loop[] <- 2.5;
assert(loop[] == 2.5 && route[0] == 0x0090);
