// Every wavelet must be received, even one that is not wanted.
sp socket readings;
sp log[4];

main {
  sp serial_number <- readings[];
  forall k in [0, 4) log[k] <- readings[];
}
