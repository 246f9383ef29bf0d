// What a PE does in one line of PEs, a row or a column, as roles.paint tells it.
//
// A role is one number, read in decimal: 100 * count + 10 * parity + duty. The count is of the PE's
// children in a tree, or of all the PEs in a ring. The parity is that of its depth in a tree.
// Roles are params, so each PE is compiled with only the code and the queues that it needs.

i32 param ROW_ROLE, COLUMN_ROLE;

// The duties in a tree.
i32 const DUTY_ROOT = 0;     // Keep the sum.
i32 const DUTY_SEND = 1;     // Send it to the parent;
i32 const DUTY_FLIP = 2;     // and then switch this PE's router to pass-through,
i32 const DUTY_ADVANCE = 3;  // or this one and the parent's,
i32 const DUTY_RESET = 4;    // or put back every switch on the way to the parent.

// The duties in a ring.
i32 const DUTY_RING_FIRST = 5, DUTY_RING_MIDDLE = 6, DUTY_RING_LAST = 7;

i32 const ROW_DUTY = ROW_ROLE % 10, COLUMN_DUTY = COLUMN_ROLE % 10;
