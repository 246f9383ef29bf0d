// expect-words: 3 wavelets on colors `3`, `4` and `5` dropped at PE (0, 0) by a route with no output
import router_registers;
xp socket out;
xp spent;

[[scalar]] ∀color in [3, 6) {
  route_of[color] = FROM_C;
  send_on(0, color);
  out[] <- 1;
  [[scalar]] ∀i in [0, 20) spent += 1;
}
