socket values, ticks, out;
xp count;
forever dispatch(values) { wavelet(sp v) { out[] <- v + count; } }
forever dispatch(ticks) { wavelet() { count++; out[] <- 0; } }
main {
  k in [0, 2) { ticks[] <- 0; out[]; }
  values[] <- 0.5;
  assert(out[] == 2.5);
}
