import router_registers;
xp socket out [[dir=out, id=1]], a [[dir=in, id=0]], b [[dir=in, id=3]];
assert(input_queue[3][0] == 2 && output_queue[1] == 1 << 4);
out[] <- 1;
assert(a[] == 1);

send_on(1, 2);
out[] <- 2;
assert(b[] == 2);

receive_on(0, 2);
receive_on(3, 1);
out[] <- 3;
assert(a[] == 3);
