// Sends its serial number, and then four readings.
sp socket readings;
sp serial = 7, measured[4] = {20, 21, 22, 23};

main {
  readings[] <- serial;
  forall k in [0, 4) readings[] <- measured[k];
}
