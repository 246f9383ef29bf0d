struct pair { sp a; xp b; };
function fill(xp n, struct pair out[]) { ∀k in [0, n) out[k].b = 7; }
struct pair one, many[3];
fill(1, one);
fill(1, many[1]);
assert(one.b == 7 && many[0].b == 0 && many[1].b == 7);
