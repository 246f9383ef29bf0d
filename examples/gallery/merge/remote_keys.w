// Lets any PE read any part of two sequences, A and B, that are spread over all the PEs.
//
// A PE sends a request to the PE that holds the keys, whose serving thread replies with them. The
// two kinds of packet have a bank each, so a reply is never stuck behind a request. And a PE asks
// for nothing more until it has read the reply, so replies always drain and nothing can deadlock.
xp param W, BLOCK_A, BLOCK_B;
i32 socket requests, replies;
import id_registers;
import packets;

xp const A = 0, B = 1;
i32 a[BLOCK_A], b[BLOCK_B];

// The PEs, and so the blocks, are numbered along each row in turn.
inline function my_number() -> i32 { return (i32)row_id[0] * W + column_id[0]; }

inline function header_to(i32 pe, xp length) -> u32 {
  return packet_header(pe % W, pe / W, length);
}

// Copies `count` keys of a sequence, from `first` on. It takes a packet from each block that they
// lie in, and more where that would be too long.
function fetch(xp sequence, i32 first, xp count, i32 into[]) {
  xp block = sequence == A ? BLOCK_A : BLOCK_B;
  xp done;
  while (done < count) {
    i32 holder = (first + done) / block;
    xp offset = (first + done) % block;
    xp length = min(min(count - done, block - offset), MAX_PAYLOAD);

    requests[] ← header_to(holder, 4);
    requests[] ← my_number();
    requests[] ← sequence;
    requests[] ← offset;
    requests[] ← length;

    xp arriving = payload_length(replies[]);
    ∀k ∈ [0, arriving) into[done + k] ← replies[];
    done += arriving;
  }
}

// This never ends, so it is a thread of its own, and serves on when the PE's own work is done.
forever {
  u32 header = requests[];
  i32 asker = requests[];
  xp sequence = requests[], offset = requests[], length = requests[];

  replies[] ← header_to(asker, length);
  if (sequence == A) ∀k ∈ [0, length) replies[] ← a[offset + k];
  else               ∀k ∈ [0, length) replies[] ← b[offset + k];
}
