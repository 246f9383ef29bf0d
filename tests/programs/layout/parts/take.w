// Receives V, V + 1, ..., N values in all.
xp param V = 7, N = 1;
socket from;
main {
  ∀k in [0, N) {
    xp got = from[];
    assert(got == V + k);
  }
}
