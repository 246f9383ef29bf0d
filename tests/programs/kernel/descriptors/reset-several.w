sp v[4] = {0, 1, 2, 3};
iterator up = ∀k in [0, 4) v[k], down = ∀k in [0, 4) v[3 - k];
assert(up[] == 0 && down[] == 3);
reset up, down;
assert(up[] == 0 && down[] == 3);
