// A single transfer sets its descriptor's length first, and its address too if that is indexed.
// tune: scalar.transfer=10 compiler.transfer_set_up=100 scalar.loop=1 scalar.branch=1000
xp socket s;
xp t, k, n[4];
phase "send" s[] <- t;                                // expect-phase: send 110
phase "receive" t = s[];                              // expect-phase: receive 110
phase "indexed send" s[] <- n[k];                     // expect-phase: indexed send 211
phase "indexed receive" n[k] = s[];                   // expect-phase: indexed receive 211

// A counted loop sets up once for all its passes: 2 to enter, two passes of 11, 1000 to leave.
phase "sends" [[scalar]] ∀i in [0, 2) s[] <- t;       // expect-phase: sends 1024
phase "receives" [[scalar]] ∀i in [0, 2) t = s[];     // expect-phase: receives 1024
