import id_registers, router_registers;
xp socket link;
u16 const plan[3] = {FROM_C | TO_R, FROM_L | TO_C | TO_R, FROM_L | TO_C};
xp const x = column_id[0];
xp idle;

∀k in [0, 20 * x) { idle += 1; idle *= 2; }
assert(route_of[5] == (TORN_DOWN | FROM_NOWHERE));
route_of[5] = plan[x];
if (x == 0) ∀k in [0, 3) link[] <- 7 + (xp)k;
else ∀k in [0, 3) assert(link[] == 7 + k);
