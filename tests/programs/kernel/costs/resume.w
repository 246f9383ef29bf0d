// A branch of a `parallel` pays to go on after each statement that transfers.
// tune: scalar.resume=1000 scalar.launch=100 scalar.join=10
// tune: compiler.transfer_set_up=0 compiler.descriptor_load=0
xp socket s;
xp t, n[2];
phase "no transfer" parallel { t += 1; }                   // expect-phase: no transfer 111
phase "send" parallel { s[] <- t; }                        // expect-phase: send 1111
phase "two sends" parallel { { s[] <- t; s[] <- t; } }     // expect-phase: two sends 2112
phase "vector" parallel { ∀i in [0, 2) n[i] = s[]; }       // expect-phase: vector 1111
s[] <- t;
// 1110, the receive, the comparison, and the predicated arm, which does not hold.
phase "in a test" parallel { if (s[] > t) t = 0; }         // expect-phase: in a test 1113
function next() -> xp { return s[]; }
s[] <- t;
phase "in a return" parallel { t = next(); }               // expect-phase: in a return 1111
phase "main thread" t = s[];                               // expect-phase: main thread 1
