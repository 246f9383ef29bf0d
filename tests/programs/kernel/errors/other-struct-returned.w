struct a { sp x; };
struct b { sp x; };
function f() -> a { return {1}; }
b v = f();  // expect-error: type-mismatch
