sp t, v[2] = {1, 2};
[[dot_load(off)]] ∀k in [0, 2) t = ∑ v[k];  // expect-warning: ignored-attribute
// expect-words: did you mean `dot.load`?
#pragma tear_down on  // expect-warning: ignored-attribute
// expect-words: did you mean `teardown`?
{ t += 1; }
#pragma uthread enable off  // expect-note: ignored-attribute
[[uthread.enable(on)]] t += 1;  // expect-note: ignored-attribute
#pragma once in a/*.w
t += 1;  /* The line above opens no comment. */
assert(t == 6);
