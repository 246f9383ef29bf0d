sp v[4];
iterator it = v[0];  // expect-error: bad-declaration
