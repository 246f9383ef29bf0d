// The middle PE sends a value of its own, and then turns its switch to pass on its neighbor's.
import id_registers, router_registers;
xp socket link;
xp const x = column_id[0];
if (x == 1) switch_of[1] = {0x5000 | FROM_L | TO_R, 0xa0a0, 0, 0};
route_of[1] = x < 2 ? FROM_C | TO_R : FROM_L | TO_C;

if (x < 2) link[] <- 10 + x;
if (x == 1) link[] <- control(advance);
if (x == 2) print(link[], link[]);  // expect-print: 11 10
