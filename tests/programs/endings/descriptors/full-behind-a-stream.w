// expect-status: deadlock
// The only reader of `link` is a stream, so the wait is a circle and no dead end.
// expect-words: cause: a circle of one wait
// expect-words: the input queue of PE (0, 0)
xp socket link, other;
xp stream from;
xp got;

from = link;
∀i in [0, 99) link[] <- i;
∀i in [0, 99) got = from[];
