// The handler runs once for each teardown, beside a main thread that waits, and with locals of its own.
import router_registers;
xp socket loop;
xp handled;
function twice(xp n) -> xp { xp both[2] = {n, n}; return both[0] + both[1]; }

∀k in [1, 4) {
  xp const sent = twice(k);
  loop[] <- control(TEARDOWN);
  loop[] <- sent;
  assert(loop[] == sent && handled == k);
}

[[teardown(on)]] {
  handled += twice(3) - 5;
  route_of[0] = FROM_C | TO_C;
}
