sp fifo q;  // expect-error: bad-declaration
