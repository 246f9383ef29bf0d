// Sends V, and then advances the switches on its way.
xp param V;
socket out;
main {
  out[] <- V;
  out[] <- control(advance);
}
