// The first value goes to the middle PE. Its handler then routes the color on to the last one,
// although its main thread has ended.
import id_registers, router_registers;
xp socket link;
xp const x = column_id[0];

if (x == 0) {
  link[] <- 1;
  link[] <- control(TEARDOWN);
  link[] <- 2;
} else {
  print("PE", x, "got", link[]);  // expect-print: PE 1 got 1   expect-print: PE 2 got 2
}

#pragma teardown on
{
  assert((route_of[4] & TORN_DOWN) != 0);
  route_of[4] = x == 0 ? FROM_C | TO_R : FROM_L | TO_R;
}
