// A PE just outside the grid. It answers each wavelet with a zero, which is the boundary value, so
// the PEs on the grid's edge can exchange halos just as those in the middle do.

sp socket question, answer;

forever dispatch(question) {
  wavelet() { answer[] <- 0.0; }
}
