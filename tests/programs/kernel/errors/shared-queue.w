socket s;
parallel {
  s[] <- 1;
  i in [0, 4) s[] <- 2;  // expect-error: shared-queue
}
