function f() { g(); }
function g() { f(); }  // expect-error: recursion
f();
