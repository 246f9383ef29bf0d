// Logs the sensor's four readings.
sp socket readings;
sp log[4];

main {
  forall k in [0, 4) log[k] <- readings[];
}
