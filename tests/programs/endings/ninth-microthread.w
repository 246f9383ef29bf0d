// Only the run can tell that both conditions hold.
// expect-status: fault
xp yes = 1;
sp v[1000];
inline function work() { ∀i in [0, 1000) v[i] += 1; }
function four() { parallel { work(); work(); work(); work(); } }  // expect-error: no-free-microthread
parallel { if (yes) four(); if (yes) four(); }
