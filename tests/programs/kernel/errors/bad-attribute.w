socket s [[dir=up]];  // expect-error: bad-attribute
