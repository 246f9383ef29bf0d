xp socket s;
xp handled;
s[] <- control(teardown);
while (handled == 0) {}

#pragma teardown on;  /* for all colors */
{ handled = 1; }
