// A PE that rewrites its own route, filters what it hears, and handles a teardown.
import router_registers, id_registers;

socket in [[id=0]], out [[id=1]];
filter every_other[counter] = {.limit = 1, .maxpass = 0, .tick = wavelet, .socket = in};
xp got[2], teardowns;

#pragma teardown on
{ teardowns += 1; }

main {
  assert(row_id[0] == 0);
  route_of[5] = FROM_C | TO_C;
  send_on(1, 5);
  receive_on(0, 5);
  ∀k in [0, 4) out[] <- k;
  ∀k in [0, 2) got[k] <- in[];
  assert(got[0] == 0 && got[1] == 2);
  out[] <- control(TEARDOWN);
}
