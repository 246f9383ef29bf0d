sp v[4];
let a, b, c, d, e in [0, 2);
iterator it = ∀a, b, c, d, e v[e];  // expect-error: bad-declaration
