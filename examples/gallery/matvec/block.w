// Multiplies one block of the matrix by its piece of x, and adds that to the sums passing by.
xp param ROWS, COLUMNS;
sp socket x_values, sums;
import id_registers;

sp A[ROWS][COLUMNS];
sp product[ROWS];

main {
  let r ∈ [0, ROWS);

  // Each value of x is used as it arrives and is never stored.
  phase "multiply" ∀c ∈ [0, COLUMNS) {
    sp value = x_values[];
    ∀r product[r] += A[r][c] * value;
  }

  phase "reduce" {
    if (column_id[0] == 0) ∀r sums[] ← product[r];
    else                   ∀r sums[] ← sums[] + product[r];
  }
}
