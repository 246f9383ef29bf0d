// expect-status: fault
// expect-words: a control wavelet is sent on color `post`, which carries only packets
import router_registers;
socket mail;  // expect-error: packet-control
mail[] <- control(TEARDOWN);
