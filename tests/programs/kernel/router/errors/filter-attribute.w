socket s [[filter(4)]];  // expect-error: bad-attribute
