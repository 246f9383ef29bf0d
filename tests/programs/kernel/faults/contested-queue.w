// expect-status: fault
socket s;
xp on = 1;
function flood() { if (on) i in [0, 100) s[] <- 1; }  // expect-error: queue-in-use
parallel { flood(); flood(); }
