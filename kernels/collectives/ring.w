// One PE's part in a ring allreduce.
//
// The vector is cut into a chunk for each PE. Every chunk goes once round the ring to be summed,
// and once more to be copied. Chunks differ in length by at most one, and may be empty.
// With three PEs, these are the chunks that each one sends:
//
//             summing    copying
//     PE 0     0  2       1  0
//     PE 1     1  0       2  1
//     PE 2     2  1       0  2

// The ring has `pes` PEs, and this one is at `place`. Places need only grow by one from each PE to
// the next, so an id register serves wherever the ring lies.
inline function ring_sum(sp values[], i32 length, i32 pes, i32 place, socket from, socket onward) {
  xp const summing = 1, copying = 0;

  ring_lap(values, length, pes, place, summing, from, onward);
  // The chunk that this PE took last, and so holds summed, is the one after its own.
  ring_lap(values, length, pes, place + 1, copying, from, onward);
}

// A PE begins with chunk number `start`. In each step it sends the chunk that it took last, and
// takes the one before that: it either `adds` that to its own values, or overwrites them.
inline function ring_lap(sp values[], i32 length, i32 pes, i32 start, xp adds,
                         socket from, socket onward) {
  i32 const always_buffered = 6;  // Wavelets that fit between two cores, on any machine profile.
  i32 chunk = start % pes;
  i32 first = chunk * length / pes, end = (chunk + 1) * length / pes;  // The chunk is [first, end).

  // With at most one value in a chunk, steps would be mostly arithmetic on bounds. So the values
  // are passed on one by one. They arrive in falling order, from below the chunk that was sent.
  if (length <= pes) {
    ∀k in [end - 1, first - 1, -1) onward[] <- values[k];
    chunk = (chunk + 1) % pes;
    i32 kept = chunk * length / pes, kept_end = (chunk + 1) * length / pes, at = first;
    ∀passed in [end - first + kept_end - kept, length) {
      at = (at == 0 ? length : at) - 1;
      sp value = values[at];
      if (adds) value += from[]; else value = from[];
      onward[] <- value;
      values[at] = value;
    }
    if (adds) ∀k in [kept_end - 1, kept - 1, -1) values[k] <+- from[];
    else      ∀k in [kept_end - 1, kept - 1, -1) values[k] <- from[];
  }
  // All the PEs send first, so in one thread a chunk that the fabric cannot hold would deadlock
  // them. But a `parallel` doubles the cost of a short step, so only long chunks get one. Both
  // loops work out the next chunk while the last is on its way.
  else if (length <= always_buffered * pes) {
    ∀step in [1, pes) {
      ∀k in [first, end) onward[] <- values[k];
      chunk = (chunk + (pes - 1)) % pes;
      first = chunk * length / pes;
      end = (chunk + 1) * length / pes;
      if (adds) ∀k in [first, end) values[k] <+- from[];
      else      ∀k in [first, end) values[k] <- from[];
    }
  } else {
    ∀step in [1, pes) {
      i32 sent_first = first, sent_end = end;
      parallel {
        ∀k in [sent_first, sent_end) onward[] <- values[k];
        {
          chunk = (chunk + (pes - 1)) % pes;
          first = chunk * length / pes;
          end = (chunk + 1) * length / pes;
          if (adds) ∀k in [first, end) values[k] <+- from[];
          else      ∀k in [first, end) values[k] <- from[];
        }
      }
    }
  }
}
