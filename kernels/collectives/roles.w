// What a PE does in one line of PEs, a row or a column. A role has three parts:
//
//   count    how many children the PE has in a tree, or how many PEs there are in a ring
//   parity   0 if its depth in a tree is even, and 1 if it is odd
//   duty     what it does with its sum: one of the constants below
//
// A program's layout hands each role on to its kernel as one param, so the parts travel as one
// number. `collective_role` in roles.paint makes it, and `sum_along_line` takes it apart again.
// Because roles are params, each PE is compiled with only the code and the queues that it needs.

i32 param ROW_ROLE, COLUMN_ROLE;

// The duties in a tree. tree.paint explains the switches that the last three turn.
i32 const DUTY_ROOT = 0;     // Keep the sum.
i32 const DUTY_SEND = 1;     // Send it to the parent.
i32 const DUTY_FLIP = 2;     // Send it, and then switch this PE's router to pass-through.
i32 const DUTY_ADVANCE = 3;  // Send it, and then switch this PE's router and the parent's.
i32 const DUTY_RESET = 4;    // Send it, and then put back every switch on the way to the parent.

// The duties in a ring.
i32 const DUTY_RING_FIRST = 5, DUTY_RING_MIDDLE = 6, DUTY_RING_LAST = 7;

i32 const ROW_DUTY = ROW_ROLE % 10, COLUMN_DUTY = COLUMN_ROLE % 10;
