// Merges two sorted sequences, A and B. Of equal keys, those of A come first.
//
// A, B and the result are each cut into a block for each PE. A PE searches for the two pieces that
// make up its block of the result, has them sent as packets by the PEs that hold them, and merges
// them. The pieces depend on the keys, so no routes could have been painted for them.
i32 param LENGTH_A, LENGTH_B;
xp param BLOCK;
import remote_keys;  // A, B, a, b, my_number() and fetch()

i32 merged[BLOCK];
i32 origin[BLOCK];  // Where each key was, counting through A and then through B.

i32 piece_a[BLOCK], piece_b[BLOCK];

function key(xp sequence, i32 index) -> i32 {
  i32 one[1];
  fetch(sequence, index, 1, one);
  return one[0];
}

// How many of the result's first `count` keys come from A, given that it is from `low` to `high`.
// To take i of them is too few if the next key of A belongs before the last one taken from B.
function split(i32 count, i32 low, i32 high) -> i32 {
  low = max(low, count - LENGTH_B);
  high = min(high, LENGTH_A);
  while (low < high) {
    i32 i = (low + high) / 2;
    if (key(A, i) <= key(B, count - i - 1)) low = i + 1;
    else                                    high = i;
  }
  return low;
}

main {
  // This PE makes `count` keys of the result, from `first` on. The last PEs may have few, or none.
  i32 first = min(my_number() * BLOCK, LENGTH_A + LENGTH_B);
  i32 count = min(BLOCK, LENGTH_A + LENGTH_B - first);

  i32 first_a, count_a;
  phase "split" {
    first_a = split(first, 0, first);
    count_a = split(first + count, first_a, first_a + count) - first_a;
  }
  i32 first_b = first - first_a, count_b = count - count_a;

  phase "fetch" {
    fetch(A, first_a, count_a, piece_a);
    fetch(B, first_b, count_b, piece_b);
  }

  xp i, j;
  phase "merge" ∀k ∈ [0, count) {
    // Not && and ||, which would read beyond a piece that is used up.
    if (i == count_a ? 0 : j == count_b ? 1 : piece_a[i] <= piece_b[j]) {
      origin[k] = first_a + i;
      merged[k] = piece_a[i++];
    } else {
      origin[k] = LENGTH_A + first_b + j;
      merged[k] = piece_b[j++];
    }
  }
}
