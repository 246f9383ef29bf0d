// Keeps the sums of one row of PEs, which are one piece of y.
xp param ROWS;
sp socket sums;
sp y[ROWS];

∀r ∈ [0, ROWS) y[r] ← sums[];
