// A loop with no choices in it is counted by a descriptor, and only its end is a taken branch.
// tune: scalar.loop=10 scalar.branch=100 scalar.repoint=1000
xp t, k, n[16], order[4];
let i in [0, 4), j in [0, 2);

// 11 to enter, four passes of 11, and 100 to leave.
phase "bare" [[scalar]] ∀i t += k;                    // expect-phase: bare 155
// An element that steps with the loop takes a descriptor at the entry, and nothing in a pass.
phase "stepped" [[scalar]] ∀i t += n[2 * i];          // expect-phase: stepped 156
phase "repointed" [[scalar]] ∀i t += n[i + k];        // expect-phase: repointed 1155
// The entry also bears a part of an index that does not vary: here a shift.
phase "hoisted" [[scalar]] ∀i t += n[i + (k >> 1)];   // expect-phase: hoisted 1156
// In each pass: the load of the index, and the index register.
phase "gathered" [[scalar]] ∀i t += n[order[i]];      // expect-phase: gathered 164
// 11, two passes of 10 + 156, and 100.
phase "nested" ∀j [[scalar]] ∀i t += n[4 * j + i];    // expect-phase: nested 443
// A predicated arm is no choice.
phase "predicated" ∀i if (k == 0) t = k;              // expect-phase: predicated 163
