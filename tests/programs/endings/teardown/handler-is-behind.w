// expect-status: deadlock
// expect-words: has no room for word of another teardown, and its handler will take up no more
import router_registers;
xp socket link, other;
xp got;

∀round in [0, 50) {
  route_of[4] = FROM_C | TO_C;
  link[] <- control(TEARDOWN);
  [[scalar]] ∀i in [0, 20) got += 1;
}

#pragma teardown on
{ forever got = other[]; }
