// expect-words: the route of color `merged` is read on PE (0, 0)
// expect-words: a register cannot hold a swap or several inputs
import router_registers;
u16 word;
word = route_of[5];  // expect-error: unreadable-route
