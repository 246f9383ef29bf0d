socket a [[id=1]];
socket b [[id=1]];  // expect-error: bad-queue
a[] <- 1; b[] <- 1;
