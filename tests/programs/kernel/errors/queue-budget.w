// machine: wse2
socket a, b, c, d, e, f;
socket g;  // expect-error: queue-budget
a[] <- 1; b[] <- 1; c[] <- 1; d[] <- 1; e[] <- 1; f[] <- 1; g[] <- 1;
