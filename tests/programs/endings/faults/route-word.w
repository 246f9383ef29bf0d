// expect-status: fault
// expect-words: 0x00e1 is written to `route_of`, and means nothing as the route of color `5`
import router_registers;
route_of[5] = 0xe1;  // expect-error: bad-register-value
