// The newer compiler's habits, together.
// machine: wse3-carbide
// tune: scalar.branch=100
xp socket s;
xp j, k, t, n[8];
function twice() { t += 1; }
phase "test" if (j == k) t += 1;                  // expect-phase: test 3
phase "indices" t = n[j] + n[k];                  // expect-phase: indices 5
phase "send" s[] <- t;                            // expect-phase: send 1
phase "vector" ∀i in [0, 8) n[i] = t;             // expect-phase: vector 1
phase "call" twice();                             // expect-phase: call 11
twice();
t = s[];
