// The registers through which a kernel rewrites its own router, and names for their bits.
//
//     route_of[5] = FROM_R | TO_C | TO_L;    // as paint(color(5) [R>CL])

u16 route_of[24] address(0x7c00);          // For each color, its first switch position.
u16 switch_of[24][4] address(0x7c80);      // Its further positions.
u16 input_queue[8][2] address(0x7bc0);     // [q][0] holds the color that queue q takes,
u16 output_queue[8] address(0x7b80);       // and [q] the color on which it sends, times 16.

// A position copies to any number of ports, and accepts one.
u16 const TO_L = 1, TO_R = 2, TO_U = 4, TO_D = 8, TO_C = 16;
u16 const FROM_L = 0, FROM_R = 32, FROM_U = 64, FROM_D = 96, FROM_C = 128, FROM_NOWHERE = 160;
u16 const TORN_DOWN = 0x8000;  // In a route: wavelets wait until it is written again.

// The control wavelet that tears its color down in each router that it crosses.
wv const TEARDOWN = {0x0000, 0x01c0};

inline function receive_on(xp queue, xp color) {
  input_queue[queue][0] = input_queue[queue][0] & ~31 | color;
}

inline function send_on(xp queue, xp color) {
  output_queue[queue] = output_queue[queue] & ~(31 << 4) | color << 4;
}
