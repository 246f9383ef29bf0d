// A microthread has no registers, so even a single transfer loads a descriptor for each end.
// tune: compiler.descriptor_load=100 compiler.transfer_set_up=0 scalar.resume=0
xp socket s;
xp t;
parallel { phase "send" s[] <- t; }      // expect-phase: send 201
parallel { phase "receive" t = s[]; }    // expect-phase: receive 201
phase "main thread" s[] <- t;            // expect-phase: main thread 1
t = s[];
