sp a[2] = {1, 2}, b[2] = {3, 4}, fixed[2] address(&a);
function second(sp m[]) { sp view address(&m[1]); return view; }
assert(second(a) == 2);
a.base = b.base;
assert(second(a) == 4 && fixed[1] == 2);

// Each declaration starts afresh.
i in [0, 2) {
  sp window[1] address(&b);
  assert(window[0] == 3);
  window.base += 2;
  assert(window[0] == 4);
}
