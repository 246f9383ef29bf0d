// Passes a value on, one larger.
socket from, out;
main {
  xp got = from[];
  out[] <- got + 1;
}
