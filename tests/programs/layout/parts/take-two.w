// Receives A and then B.
xp param A, B;
socket from;
main {
  xp first = from[];
  xp second = from[];
  assert(first == A && second == B);
}
