xp v[4] = {1, 2, 3, 4};
iterator it = ∀k in [0, 4) v[k];
xp stream a, b;
function point(stream which, u64 at) { which = at; }
it[];
a = it;
point(b, it);
assert(a[] == 2 && a[] == 3 && b[] == 2 && it[] == 2);
u64 saved = a;
b = saved;
assert(b[] == 4);

// Copies of a socket's descriptor share its queue.
socket link;
a = link;
b = link;
∀k in [0, 4) link[] <- v[k];
assert(b[] > a[] == 0 && a[] + v[1] * b[] == 11);
