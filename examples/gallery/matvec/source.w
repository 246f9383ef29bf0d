// Holds one piece of x, and sends it once. The routers copy it to the whole column.
xp param COLUMNS;
sp socket x_values;
sp x[COLUMNS];

∀c ∈ [0, COLUMNS) x_values[] ← x[c];
