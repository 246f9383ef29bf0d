// One PE's part in a reduction tree. Chain, star, tree, two-phase, auto and snake are all trees,
// and differ only in the shape that the layout gives them.

import roles;

// The children's vectors arrive on `below`, one after another, nearest first. All but the last are
// added into memory. The last is added as it streams through to the parent on `above`, so that a
// long vector is in many PEs at once. The root has no parent, and adds them all into memory.
inline function tree_sum(sp values[], i32 length, i32 children, i32 duty,
                         socket below, socket above) {
  let k in [0, length);
  i32 const stored = duty == DUTY_ROOT ? children : children - 1;

  if (stored > 0) ∀child in [0, stored) ∀k values[k] <+- below[];

  if (duty != DUTY_ROOT) {
    if (children > 0) ∀k above[] <- below[] + values[k];
    else              ∀k above[] <- values[k];
  }

  // Each of these travels behind the data, so no switch can turn too early.
  if (duty == DUTY_FLIP)    above.flip;
  if (duty == DUTY_ADVANCE) above[] <- control(advance);
  if (duty == DUTY_RESET)   above[] <- control(reset);
}
