sp x;
#pragma teardown on  // expect-error: bad-attribute
