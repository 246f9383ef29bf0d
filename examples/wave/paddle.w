// A stretch of shore that reflects waves as a wall does, and makes new ones.
//
// Once a step the host sends a stroke, which tilts the surface at the wall by that much.
xp param CELLS;
sp socket incoming, reflected, strokes;

forever {
  sp stroke = strokes[];
  ∀k ∈ [0, CELLS) reflected[] ← incoming[] + stroke;
}
