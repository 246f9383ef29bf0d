// Timing as it is done on hardware: by reading the PE's own cycle counter.

import arch_hdr;

u16 counter[3] address(CE_TSC_ADDR);  // 48 bits, low word first.
u16 counter_control[1] address(CE_PERF_CNTR_CTRL_ADDR);

inline function start_counter() { counter_control[0] |= 4; }

// An interval between two of these holds the cost of one.
function timestamp(u16 time[3]) {
  time[0] = counter[0];
  time[1] = counter[1];
  time[2] = counter[2];
}

// For an interval shorter than 2^32 cycles.
inline function elapsed(u16 from[3], u16 to[3]) -> u32 {
  return ((u32)to[1] << 16 | to[0]) - ((u32)from[1] << 16 | from[0]);
}
