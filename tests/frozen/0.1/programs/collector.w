socket from [[dir=in, iq=0]];
sp socket ask, answer;
sp got[3];

main {
  ∀k in [0, 3) got[k] <- from[];
  ask[] <- got[2];
  assert(answer[] == 2 * got[2]);
}
