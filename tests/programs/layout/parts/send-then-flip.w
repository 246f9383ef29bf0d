// Sends V, and then advances its own router.
xp param V;
socket out;
main {
  out[] <- V;
  out.flip;
}
