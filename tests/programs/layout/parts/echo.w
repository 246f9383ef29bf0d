// Sends a value to itself.
socket s;
main {
  xp sent = 5;
  s[] <- sent;
  xp got = s[];
  assert(got == sent);
}
