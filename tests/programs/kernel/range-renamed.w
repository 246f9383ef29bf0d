xp passes;
let i in [0, 2);
∀i passes++;
let i in [0, 5);
∀i passes++;
main {
  let j in [0, 1);
  let j in [0, 3);
  ∀j passes++;
  assert(passes == 10);
}
