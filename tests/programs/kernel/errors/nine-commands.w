socket s;
s[] <- control(none, none, none, none, none, none, none, reset);
s[] <- control(none, none, none, none, none, none, none, none, reset);  // expect-error: bad-call
