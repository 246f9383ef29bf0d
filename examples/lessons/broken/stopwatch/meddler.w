// Lets about 65,000 cycles go by, and then has its neighbour's counter stopped.
u16 socket halt;
sp idle;

main {
  forall k in [0, 65000) idle = 0.5 * idle + 1;
  halt[] <- 0;
}
