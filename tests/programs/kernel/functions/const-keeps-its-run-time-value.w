function same(xp n) -> xp { return n; }
xp const A = same(300);
i32 const square = A * A;  // expect-warning: constant-wraps
function square_of(xp n) -> i32 { i32 const product = n * n; return product; }  // expect-warning: constant-wraps
assert(square == 24464 && square_of(A) == 24464 && square_of(A + 0) == 24464);
xp twin address(&A);
assert(twin == 300);

function next() -> xp { xp calls[1]; calls[0]++; return calls[0]; }
xp const first = next(), second = next();
assert(first == 1 && second == 2);
