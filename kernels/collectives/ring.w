// One PE's part in a ring allreduce.
//
// The vector is cut into a chunk for each PE. Every chunk goes once round the ring to be summed,
// and once more to be copied. Chunks differ in length by at most one, and may be empty.

// `place` need only grow by one from each PE to the next, so an id register serves wherever the
// ring lies.
inline function ring_sum(sp values[], i32 length, i32 pes, i32 place, socket from, socket onward) {
  ring_lap(values, length, pes, place, 1, from, onward);
  // The chunk that this PE took last, and so holds summed, is the one after its own.
  ring_lap(values, length, pes, place + 1, 0, from, onward);
}

// In each step a PE sends the chunk that it took last, and takes the one before that.
inline function ring_lap(sp values[], i32 length, i32 pes, i32 start, xp adds,
                         socket from, socket onward) {
  i32 chunk = start % pes;
  i32 first = chunk * length / pes, end = (chunk + 1) * length / pes;

  ∀step in [1, pes) {
    i32 sent_first = first, sent_end = end;
    chunk = (chunk + (pes - 1)) % pes;
    first = chunk * length / pes;
    end = (chunk * length + length) / pes;

    // All the PEs send first, so a chunk longer than the queues would deadlock them in one thread.
    parallel {
      ∀k in [sent_first, sent_end) onward[] <- values[k];
      if (adds) ∀k in [first, end) values[k] <+- from[];
      else      ∀k in [first, end) values[k] <- from[];
    }
  }
}
