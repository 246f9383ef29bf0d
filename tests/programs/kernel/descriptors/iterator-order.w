// Each use is another element, from left to right, whatever instruction the expression becomes.
xp v[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, out[2];
iterator it = ∀k in [0, 12) v[k];
function next() { return it[]; }
assert(it[] + it[] * it[] == 7);
assert(it[] - next() == -1);
assert(it[] > it[] == 0);
it[] = it[] * 10;
∀k in [0, 1) out[k] = it[] - it[];
assert(v[8] == 80 && out[0] == -1 && (sp)it[] / 8 == 1.5);
