struct a { sp x; };
function f() { return; }  // expect-error: bad-return
a v = f();
