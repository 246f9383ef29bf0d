// Every symbol, in Unicode and in ASCII.
sp größe[4], α;
let i ∈ [0, 4);
let j in [0, 4);
∀i größe[i] ← 1;
forall j größe[j] <- größe[j] + 1;
∀i größe[i] ←̟ 1;
forall j größe[j] <+- 1;
∀i α = ∑ größe[i];
assert(α == 16);
forall j α = sum größe[j] * 2; /* a comment
over two lines */
assert(α == 32);
assert(infinity == ∞ && ∞ > 1.0e30);
