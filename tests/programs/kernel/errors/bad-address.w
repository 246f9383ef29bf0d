sp x address(3);  // expect-error: bad-address
