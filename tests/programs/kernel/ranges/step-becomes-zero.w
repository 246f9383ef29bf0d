// expect-status: fault
xp step;
∀i in [0, 4, step) print(i);  // expect-error: assertion-failed
