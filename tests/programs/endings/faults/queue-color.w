// expect-status: fault
// expect-words: means nothing as the color of input queue 2
// expect-words: colors are numbered from 0 to 23
import router_registers;
input_queue[2][0] = 24;  // expect-error: bad-register-value
