// `&a[i]` passes the array from that element on, as in C.
sp a[6] = {1, 2, 3, 4, 5, 6}, m[3][2] = {1, 2, 3, 4, 5, 6};
function total(sp v[], xp n) { sp t; i in [0, n) t = ∑ v[i]; return t; }
function rest(sp v[], xp n) { return total(&v[1], n - 1); }
function corner(sp rows[][2]) { return rows[1][1]; }
function around(sp v[]) { return v[-1] + v[1]; }
function start(sp v[]) { return v.base; }

assert(total(&a[2], 3) == 12 && total(&a[0], 6) == 21 && total(&a, 6) == 21);
assert(total(&m[0][0], 6) == 21 && total(&m[1][1], 2) == 9 && total(&m[1], 4) == 18);
assert(corner(&m[1]) == 6 && start(&a[2]) == a.base + 4);
k in [1, 5) assert(rest(&a[k], 2) == k + 2 && around(&a[k]) == 2 * k + 2);

// The start is worked out once, at the call.
xp at = 1;
function clear(sp v[]) { at = 4; v[0] = 0; }
clear(&a[at]);
assert(a[1] == 0 && a[4] == 5);
