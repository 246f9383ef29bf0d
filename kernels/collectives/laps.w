// Three ways to take every chunk of a vector once round a ring of PEs. rings.w chooses among them.
//
// A chunk starts on the PE after its owner, meets the values of each PE that it passes, and ends on
// its owner. So a PE does one of three things with each value. On PE 2 of five:
//
//     chunk      0       1       2       3       4
//              relay   send    keep    relay   relay
//
// The ring has `pes` PEs, and this one is at `place`. It works on the values in [low, high).

import chunks, combine;

// All the chunks set out together. A PE sends one, and the others then reach it in falling order,
// its own last. That takes the time of one trip round the ring. But no PE receives until it has
// sent, so the chunks must fit in the fabric.
inline function lap_together(sp values[], i32 low, i32 high, xp reduction,
                             i32 pes, i32 place, xp is_first, socket from, socket onward) {
  i32 sent = cut(low, high, pes, is_first ? pes - 1 : place - 1), kept = cut(low, high, pes, place);

  ∀k in [(is_first ? high : kept) - 1, sent - 1, -1) onward[] <- values[k];
  i32 kept_last = cut(low, high, pes, place + 1) - 1;
  if (!is_first) combine_onward(values, sent - 1, low - 1, -1, reduction, from, onward);
  combine_onward(values, (is_first ? sent : high) - 1, kept_last, -1, reduction, from, onward);
  combine_into(values, kept_last, kept - 1, -1, 1, reduction, from);
}

// Each chunk sets out behind the one before it. Every PE then meets the values in one order, so no
// length can deadlock them, and a value takes one turn of each pipeline. The last chunk starts only
// when the first has been round, so that takes two trips.
inline function lap_in_order(sp values[], i32 low, i32 high, xp reduction,
                             i32 pes, i32 place, xp is_first, socket from, socket onward) {
  i32 sent = cut(low, high, pes, is_first ? pes - 1 : place - 1);
  i32 kept = cut(low, high, pes, place), kept_end = cut(low, high, pes, place + 1);

  if (!is_first) {
    combine_onward(values, low, sent, 1, reduction, from, onward);
    ∀k in [sent, kept) onward[] <- values[k];
  }
  combine_into(values, kept, kept_end, 1, 1, reduction, from);
  combine_onward(values, kept_end, is_first ? sent : high, 1, reduction, from, onward);
  if (is_first) ∀k in [sent, high) onward[] <- values[k];
}

xp const OVERWRITE = -1;  // In place of a reduction, for a lap that only copies.

// The textbook's ring. A PE begins with chunk number `start`. In each step it sends the chunk that
// it took last, while it takes the one before that. No link is idle for a whole chunk, as each is
// in the lap above, but each step must start two microthreads.
inline function lap_in_steps(sp values[], i32 low, i32 high, xp reduction,
                             i32 pes, i32 start, socket from, socket onward) {
  i32 chunk = start;
  i32 first = cut(low, high, pes, chunk), end = cut(low, high, pes, chunk + 1);

  ∀step in [1, pes) {
    i32 sent = first, sent_end = end;
    parallel {
      ∀k in [sent, sent_end) onward[] <- values[k];
      {
        chunk = chunk == 0 ? pes : chunk;
        end = cut(low, high, pes, chunk);
        chunk -= 1;
        first = cut(low, high, pes, chunk);
        if (reduction == OVERWRITE) ∀k in [first, end) values[k] <- from[];
        else                        combine_into(values, first, end, 1, 1, reduction, from);
      }
    }
  }
}
