// The registers hold two floats and an index. The value that the loop does not use is spilled.
// tune: core.registers=7 scalar.loop=10 scalar.branch=100
sp a[1];
main {
  sp idle = a[0], total = a[0], term = a[0];
  phase "loop" [[scalar]] ∀i in [0, 4) total += term;  // expect-phase: loop 155
  phase "after" a[0] = total + idle;                   // expect-phase: after 3
}
