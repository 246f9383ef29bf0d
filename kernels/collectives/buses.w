// Every PE of a line gives its chunk to all the others, and the routers make the copies.
//
// A bus is one color that runs the length of the line. Each router first lets its own PE send, and
// is then switched to pass on what comes from behind, with a copy for its core. So a PE hears the
// chunks behind it nearest first, which is one walk through its vector. On PE 2 of five:
//
//     forward bus:   sends 2, hears 1 0        backward bus:   sends 2, hears 3 4
//
// A PE sends before it listens, so the first chunks on each bus are those near its far end, which
// concern only that half of the line. The two halves therefore start with opposite buses.

import chunks;

inline function spread_on_buses(sp values[], i32 length, i32 pes, i32 place, xp is_first, xp is_last,
                                socket forward, socket backward) {
  i32 first = cut(length, pes, place), end = cut(length, pes, place + 1);
  i32 middle = cut(length, pes, pes / 2);
  xp goes_back_first = !is_first && !is_last && place < pes / 2;

  if (goes_back_first) send_on_bus(values, first, 1, end - first, is_last, backward);
  i32 heard_end = is_first || goes_back_first ? middle : end;
  if (!is_last) ∀k in [end, heard_end) values[k] <- backward[];

  if (!is_last) send_on_bus(values, end - 1, -1, end - first, is_first, forward);
  if (!is_first) ∀k in [0, first) values[first - 1 - k] <- forward[];

  if (!is_first && !goes_back_first) send_on_bus(values, first, 1, end - first, is_last, backward);
  if (!is_last) ∀k in [heard_end, length) values[k] <- backward[];
}

// The switch turns twice, since hardware cannot change an input and an output at once. A `flip`
// would not wait for the reset of an earlier call, so a control wavelet goes first, which does.
// The PE at the start of the bus is the last to be heard, and puts every switch back.
inline function send_on_bus(sp values[], i32 first, i32 step, i32 count, xp starts_bus, socket bus) {
  ∀k in [0, count) bus[] <- values[first + step*k];
  if (starts_bus) {
    bus[] <- control(reset);
  } else {
    bus[] <- control(advance);
    bus.flip;
  }
}
