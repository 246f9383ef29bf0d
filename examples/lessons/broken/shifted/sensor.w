// Sends its serial number, and then four readings.
sp socket readings;

main {
  readings[] <- 7;
  forall k in [0, 4) readings[] <- 20 + k;
}
