function f() -> sp { }  // expect-error: bad-return
f();
