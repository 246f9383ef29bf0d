// A receive is set up while its wavelet is still on the way: 101 to send, 999 more for the two
// ramps and the router, and 1 to receive.
// tune: scalar.transfer=1 compiler.transfer_set_up=100 ramp.latency=500
xp socket s;
xp t;
phase "there and back" { s[] <- t; t = s[]; }  // expect-phase: there and back 1102
