// Adds up one number from each PE over a tree, and gives every PE the total.
//
// A PE knows only how many children it has: sum_tree.paint chooses the tree. The root is no
// different from the rest, since the routers copy what it sends to every PE, itself included.

xp param CHILDREN;  // From 0 to 3.

sp socket first_child, middle_child, last_child;  // A lone child is the last.
sp socket parent, total;

// Sends the sum of this PE's subtree. The total comes later, on `total`.
inline function contribute(sp value) {
  if (CHILDREN > 2) value += first_child[];
  if (CHILDREN > 1) value += middle_child[];

  // A range of one makes this a vector instruction, which starts before the wavelet arrives and
  // then receives, adds and sends in a single cycle.
  if (CHILDREN > 0) ∀k in [0, 1) parent[] <- last_child[] + value;
  else parent[] <- value;
}
