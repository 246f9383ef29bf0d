xp param ROLE;
i32 socket s;
i32 n;
if (ROLE == 0) ∀i in [0, 14) s[] <- i;
if (ROLE == 1) {
  while (n < 50) n += 1;
  s.flip;
  while (n < 99) n += 1;
  forever n = s[];
}
if (ROLE == 2) ∀i in [0, 14) assert(s[] == i);
