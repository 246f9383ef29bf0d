// expect-status: deadlock
// expect-words: has several input queues with color `c`, and the lowest gets it all: that of socket `link`
// expect-words: to receive on socket `other` (color `c`)
import router_registers;
xp socket link [[id=0]], other [[id=1]];
xp got;

receive_on(1, 4);
link[] <- 1;
got = other[];
got = link[];
