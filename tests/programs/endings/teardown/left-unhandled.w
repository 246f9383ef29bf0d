// expect-words: 1 teardown left unhandled at PE (0, 0)
import router_registers;
xp socket link, other;
xp got;

link[] <- control(TEARDOWN);
[[scalar]] ∀i in [0, 20) got += 1;
route_of[4] = FROM_C | TO_C;
link[] <- control(TEARDOWN);

#pragma teardown on
{ forever got = other[]; }  // expect-warning: wavelets-left
