socket in, out;
sp got[2];
let i in [0, 2);
∀i in[] <- 2.5;
∀i out[] <- in[];
∀i got[i] <- out[];
assert(got[1] == 2.5);
