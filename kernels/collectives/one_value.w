// The interface of scalar_allreduce.w, over the library of collectives. `weft solve --allreduce`
// gives a solver this file where it imports that one.

import collectives;

xp param W, H;  // The grid's columns and rows of PEs.

inline function allreduce(sp value) -> sp {
  sp total[1];

  total[0] = value;
  allreduce_sum(total, 1);
  return total[0];
}
