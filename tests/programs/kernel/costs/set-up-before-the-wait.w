// A receive is set up while its wavelet is still on the way: 11 to send, 100 more for the two
// ramps, and 1 to receive.
// tune: scalar.transfer=1 compiler.transfer_set_up=10 ramp.latency=50
xp socket s;
xp t;
phase "there and back" { s[] <- t; t = s[]; }  // expect-phase: there and back 112
