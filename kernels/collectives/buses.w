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

// The line has `pes` PEs, and this one is at `place`. It works on the values in [low, high).
inline function spread_on_buses(sp values[], i32 low, i32 high, i32 pes, i32 place,
                                xp is_first, xp is_last, socket forward, socket backward) {
  i32 first = cut(low, high, pes, place), end = cut(low, high, pes, place + 1);

  if (is_first) {
    i32 middle = cut(low, high, pes, pes / 2);
    ∀k in [end, middle) values[k] <- backward[];
    send_on_bus(values, end - 1, first - 1, -1, is_first, forward);
    ∀k in [middle, high) values[k] <- backward[];
  } else if (is_last) {
    ∀k in [first - 1, low - 1, -1) values[k] <- forward[];
    send_on_bus(values, first, end, 1, is_last, backward);
  } else if (place < pes / 2) {
    send_on_bus(values, first, end, 1, is_last, backward);
    i32 middle = cut(low, high, pes, pes / 2);
    ∀k in [end, middle) values[k] <- backward[];
    send_on_bus(values, end - 1, first - 1, -1, is_first, forward);
    ∀k in [first - 1, low - 1, -1) values[k] <- forward[];
    ∀k in [middle, high) values[k] <- backward[];
  } else {
    send_on_bus(values, end - 1, first - 1, -1, is_first, forward);
    ∀k in [first - 1, low - 1, -1) values[k] <- forward[];
    send_on_bus(values, first, end, 1, is_last, backward);
    ∀k in [end, high) values[k] <- backward[];
  }
}

// The switch turns twice, since hardware cannot change an input and an output at once. A `flip`
// would not wait for the reset of an earlier call, so a control wavelet goes first, which does.
// The PE at the start of the bus is the last to be heard, and puts every switch back.
inline function send_on_bus(sp values[], i32 first, i32 end, i32 step, xp starts_bus, socket bus) {
  ∀k in [first, end, step) bus[] <- values[k];
  if (starts_bus) {
    bus[] <- control(reset);
  } else {
    bus[] <- control(advance);
    bus.flip;
  }
}
