// A stretch of shore that reflects waves.
//
// No water crosses a wall, so the surface meets it level: the cell just outside the sea is as
// high as the one just inside. The wall gives back what it is sent.
xp param CELLS;
sp socket incoming, reflected;

forever ∀k ∈ [0, CELLS) reflected[] ← incoming[];
