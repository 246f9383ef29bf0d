// Multiplies a band of a sparse matrix by a vector that streams past.
//
// The band is stored by compressed columns, in the order in which x arrives, so x needs no memory.
xp param ROWS, COLUMNS, CAPACITY;
sp socket x, y;

// Column c has the entries from starts[c] up to starts[c + 1].
xp starts[COLUMNS + 1];
xp rows[CAPACITY];
sp values[CAPACITY];

sp product[ROWS];

main {
  phase "multiply" ∀c ∈ [0, COLUMNS) {
    sp factor = x[];
    // One index comes from memory, so this cannot be a vector instruction.
    [[scalar]] ∀e ∈ [starts[c], starts[c + 1]) product[rows[e]] += values[e] * factor;
  }

  // Wavelets from the right wait in the router until the switch lets them through, so y leaves in
  // order whichever PE is done first.
  phase "drain" ∀r ∈ [0, ROWS) y[] ← product[r];
  y.flip;
}
