i32 param N;
sp socket in;
sp total;
xp countdown;

main {
  forall k in [0, N) {
    sp item <- in[];
    total += item;
    countdown = 3;
    while (countdown > -3) countdown -= 1;
  }
}
