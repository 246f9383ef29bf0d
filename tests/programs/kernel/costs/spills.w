// Of ten registers two are kept free, which leaves room for four floats.
// tune: core.registers=10
sp a[1];
phase "four" {  // expect-phase: four 8
  sp p = a[0], q = a[0], r = a[0], s = a[0];
  a[0] = p + q + r + s;
}
// One more is stored where it is set, and loaded where it is used.
phase "five" {  // expect-phase: five 12
  sp p = a[0], q = a[0], r = a[0], s = a[0], t = a[0];
  a[0] = p + q + r + s + t;
}
// A register is free again after its value's last use.
phase "five in turn" {  // expect-phase: five in turn 10
  sp p = a[0], q = a[0], r = p + q, s = a[0], t = a[0], u = a[0];
  a[0] = r + s + t + u;
}
// A 16-bit value takes half the room.
xp n[1];
phase "eight halves" {  // expect-phase: eight halves 16
  xp p = n[0], q = n[0], r = n[0], s = n[0], t = n[0], u = n[0], v = n[0], w = n[0];
  n[0] = p + q + r + s + t + u + v + w;
}
