struct a { sp x; };
function f() -> a { return {1}; }
sp x = f().x;  // expect-error: type-mismatch
