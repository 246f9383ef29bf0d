struct a { sp x; };
function f() -> a { return; }  // expect-error: bad-return
a v = f();
